from memorist import Memorist

client = Memorist()

trial = client.memories.dry_run("Hello! I row on Fridays.", user_id="demo-api-dry")
print([(change.action, change.content) for change in trial.changes])
#> [('create', 'I row on Fridays.')]
