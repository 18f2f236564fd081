from memorist import Memorist, Topic

client = Memorist()
client.groups.put(
    "demo-concierge",
    topics=[
        Topic(topic_name="Food", description="What the guest eats and drinks."),
        Topic(topic_name="Travel", description="The guest's flights and trains."),
    ],
)

scope = {"user_id": "demo-ines", "group": "demo-concierge"}
run = client.memories.add("I love oysters. I fly to Oslo on Sunday.", **scope)
client.runs.wait(run.run_id)  # Only so that this example can print.

for memory in client.memories.iterate(**scope):
    print(f"{memory.topic}: {memory.content}")
    #> Travel: I fly to Oslo on Sunday.
    #> Food: I love oysters.
