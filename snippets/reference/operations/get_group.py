from memorist import Memorist

client = Memorist()

group = client.groups.get("default")
print([topic.topic_name for topic in group.topics])
#> ['UserKnowledge']
