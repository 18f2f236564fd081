API=${MEMORIST_URL:-http://127.0.0.1:8420}/v1
JSON='Content-Type: application/json'

# Remember: hand over a turn of the conversation as it is.
RUN=$(curl -fsS "$API/memories" -H "$JSON" -d '{
  "user_id": "demo-noor",
  "input": {"conversation": {"messages": [
    {"role": "user", "content": "Hello! I have a dog called Miso. I work nights."},
    {"role": "assistant", "content": "Good to know. How can I help?"}
  ]}}
}' | jq -r .run_id)

# Only so that this example can print.
while curl -fsS "$API/runs/$RUN" | jq -e '.status == "running"' > /dev/null; do
  sleep 0.1
done

# Recall: in any later conversation, search with what the user has just said.
curl -fsS "$API/memories/search" -H "$JSON" -d '{
  "user_id": "demo-noor", "query": "Where can I take my pet?"
}' | jq -r '.memories[0].content'
#> I have a dog called Miso.
