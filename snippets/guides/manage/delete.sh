API=${MEMORIST_URL:-http://127.0.0.1:8420}/v1
JSON='Content-Type: application/json'

ID=$(curl -fsS "$API/memories/put" -H "$JSON" -d '{
  "user_id": "demo-jade", "items": [{"content": "Owns a van."}]
}' | jq -r '.memories[0].id')

curl -fsS -X DELETE "$API/memories/$ID?user_id=demo-jade"

curl -sS "$API/memories/$ID?user_id=demo-jade" | jq -r '"\(.status) \(.code)"'
#> 404 memory-not-found
