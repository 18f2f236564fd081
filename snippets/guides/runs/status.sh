API=${MEMORIST_URL:-http://127.0.0.1:8420}/v1
JSON='Content-Type: application/json'

RUN=$(curl -fsS "$API/memories" -H "$JSON" -d '{
  "user_id": "demo-nia", "input": {"string": {"content": ["I collect maps."]}}
}' | jq -r .run_id)

# Only so that this example can print.
while curl -fsS "$API/runs/$RUN" | jq -e '.status == "running"' > /dev/null; do
  sleep 0.1
done

curl -fsS "$API/runs/$RUN" | jq -r '"\(.status) \(.outcome)"'
#> completed changed

curl -fsS "$API/erasures" -H "$JSON" -d '{"user_id": "demo-nia"}' > /dev/null
