from memorist import Memorist

client = Memorist()

topic = {"topic_name": "OpenIssues", "description": "Problems that were reported."}
group = client.groups.put("demo-api-helpdesk", topics=[topic])
print([step.id for step in group.pipeline.steps])
#> ['text', 'chat', 'facts', 'merge', 'save']
