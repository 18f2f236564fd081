API=${MEMORIST_URL:-http://127.0.0.1:8420}/v1
AUTH="Authorization: Bearer ${MEMORIST_API_KEY:-}"
JSON='Content-Type: application/json'

curl -fsS "$API/conversations/append" -H "$AUTH" -H "$JSON" -d '{
  "user_id": "demo-rewind-jon", "conversation_id": "reading", "remember": true,
  "messages": [{"role": "user", "content": "Suggest a novel."},
               {"role": "assistant", "content": "Try Moby-Dick."}]
}' > /dev/null

# Jon asks for another answer. Keep his question, and drop what follows it.
curl -fsS "$API/conversations/rewind" -H "$AUTH" -H "$JSON" -d '{
  "user_id": "demo-rewind-jon", "conversation_id": "reading",
  "after": 1, "expected_last_sequence": 2
}' > /dev/null
curl -fsS "$API/conversations/append" -H "$AUTH" -H "$JSON" -d '{
  "user_id": "demo-rewind-jon", "conversation_id": "reading", "remember": true,
  "messages": [{"role": "assistant", "content": "Try Middlemarch."}]
}' > /dev/null

curl -fsS "$API/conversations/replay" -H "$AUTH" -H "$JSON" -d '{
  "user_id": "demo-rewind-jon", "conversation_id": "reading"
}' | jq -r '.messages[] | "\(.sequence) \(.content)"'
#> 1 Suggest a novel.
#> 2 Try Middlemarch.

# Clean up.
curl -fsS "$API/erasures" -H "$AUTH" -H "$JSON" \
  -d '{"user_id": "demo-rewind-jon"}' > /dev/null
