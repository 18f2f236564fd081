DB=$(mktemp -d)/memorist.db  # For your own server, leave --db out or name its database.

KEY=$(memorist keys create --db "$DB" --project shop --name widget --user demo-keyed)
memorist keys revoke --db "$DB" "$KEY" > /dev/null

memorist keys list --db "$DB" --json |
  jq -c '.[] | {project, name, user_id, revoked: (.revoked_at != null)}'
#> {"project":"shop","name":"widget","user_id":"demo-keyed","revoked":true}
