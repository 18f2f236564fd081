from memorist import Memorist

client = Memorist()

# Edit what Wen says, or the question, and run it again.
said = "Good morning! I teach chemistry. My daughter plays the cello. Is it raining?"
run = client.memories.add(said, user_id="demo-wen")
client.runs.wait(run.run_id)  # Only so that this example can print.

[best] = client.memories.search("What is her job?", limit=1, user_id="demo-wen")
print(best.content)
#> I teach chemistry.
