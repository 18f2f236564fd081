from memorist import InvalidRequestError, Memorist, Pipeline, Step, Topic

client = Memorist()

# This group takes only facts that the application has chosen.
steps = [
    Step(id="facts", type="ExtractFromPreExtracted", next=["merge"]),
    Step(id="merge", type="TransformWithContext", next=["save"]),
    Step(id="save", type="Commit"),
]
topic = Topic(topic_name="Verified", description="Facts that staff have checked.")
client.groups.put("demo-records", topics=[topic], pipeline=Pipeline(steps=steps))

try:
    client.memories.add("I am the owner.", user_id="demo-hugo", group="demo-records")
except InvalidRequestError as error:
    print(error)
    #> The pipeline has no ExtractFromString step for string input
