from datetime import UTC, datetime

from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-oncall"}

episodes = {
    "2024-02-01": "The disk filled up; we rotated the logs.",
    "2024-03-01": "A certificate expired; we renewed it.",
    "2025-02-01": "The queue stalled; we restarted the broker.",
    "2025-03-01": "The queue stalled; we added workers.",
}
items = [{"content": s, "event_time": f"{day}T12:00Z"} for day, s in episodes.items()]
*_, restarted, _ = client.memories.put(items, **user)

# Restarting the broker has just helped again.
client.memories.reinforce([restarted.id], **user)
for half_life in (None, 90):
    [best] = client.memories.search(
        "stalled queue", half_life_days=half_life, limit=1, **user
    )
    print(f"half-life {half_life}: {best.content}")
    #> half-life None: The queue stalled; we added workers.
    #> half-life 90: The queue stalled; we restarted the broker.

run = client.memories.compress(before=datetime(2025, 1, 1, tzinfo=UTC), **user)
client.runs.wait(run.run_id)  # Only so that this example can print.
page = client.memories.list(**user)
print(f"{len(episodes)} episodes are now {page.total} memories, one of them:")
#> 4 episodes are now 3 memories, one of them:
for line in page.memories[0].content.splitlines():
    print(" ", line)
    #>   The disk filled up; we rotated the logs.
    #>   A certificate expired; we renewed it.

client.erase(**user)
