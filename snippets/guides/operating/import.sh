cd "$(mktemp -d)"

echo '{"results": [{"id": "1", "memory": "Keeps bees", "user_id": "demo-mo"}]}' |
  memorist import - --db demo.db
#> Imported. Groups: 0. Conversations: 0. Messages: 0. Memories: 1. Already there: 0.

memorist export --user demo-mo --db demo.db |
  jq -r 'select(.type == "memory") | .versions[-1].content'
#> Keeps bees
