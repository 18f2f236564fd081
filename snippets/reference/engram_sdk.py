# needs: weaviate-engram
import os

from engram import EngramClient

client = EngramClient(
    base_url=os.environ.get("MEMORIST_URL", "http://127.0.0.1:8420"),
    api_key=os.environ.get("MEMORIST_API_KEY", "unused"),
)

run = client.memories.add("I restore old radios.", user_id="demo-bruno")
client.runs.wait(run.run_id)  # Only so that this example can print.

for memory in client.memories.search(query="hobbies", user_id="demo-bruno"):
    print(memory.content)
    #> I restore old radios.
