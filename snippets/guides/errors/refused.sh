API=${MEMORIST_URL:-http://127.0.0.1:8420}/v1
JSON='Content-Type: application/json'

# No user_id.
curl -sS "$API/memories/search" -H "$JSON" -d '{
  "query": "Where do I live?"
}' | jq -r '"\(.status) \(.code)", .detail'
#> 400 missing-scope
#> Topic 'UserKnowledge' is scoped by user, so give a user_id
