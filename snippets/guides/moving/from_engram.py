# needs: an Engram project, users.txt
import os
import sys
from pathlib import Path

import httpx

from memorist import Memorist

PAGE = 100  # The most that Engram lists.
key = {"Authorization": f"Bearer {os.environ['ENGRAM_API_KEY']}"}
engram = httpx.Client(base_url=os.environ["ENGRAM_URL"], headers=key, timeout=60)
client = Memorist()

lines = Path("users.txt").read_text(encoding="utf-8-sig").splitlines()
# To Engram, ids that differ only in case are one user.
users = {line.strip().lower(): line.strip() for line in lines if line.strip()}


def copy(group, topic, user_id):
    """Returns the number copied, and a doubt if there is one."""
    name = topic["topic_name"]
    scope = {"group": group} | ({"user_id": user_id} if user_id else {})
    query = scope | {"topics": [name], "limit": PAGE}
    reply = engram.post("/v1/memories/list", json=query)
    if not reply.is_success:
        return 0, f"Engram answered {reply.status_code}: {reply.text}"
    memories = reply.json()["memories"] or []
    for memory in sorted(memories, key=lambda memory: memory["created_at"]):
        item = {
            "topic": name,
            "content": memory["content"],
            "tags": memory.get("tags"),
            "created_at": memory["created_at"],
            "valid_from": memory["updated_at"],
            # With a key, a second copy changes the first and adds nothing.
            "key": None if topic["is_bounded"] else memory["id"],
        }
        client.memories.put([item], properties=memory.get("properties"), **scope)
    is_full = len(memories) >= PAGE
    return len(memories), "a full page, so possibly incomplete" if is_full else None


def definition(topic):
    scoping = topic["scoping"]
    return {
        "topic_name": topic["topic_name"],
        "description": topic.get("description") or topic["topic_name"],
        "is_bounded": topic.get("is_bounded", False),
        "scoping": {
            "user_scoped": scoping.get("user_scoped", False),
            "scope_properties": scoping.get("scope_properties") or [],
        },
    }


doubts = []
pipelines = {group.name: group.pipeline for group in client.groups.list()}
for group in engram.get("/v1/groups").raise_for_status().json()["groups"]:
    name, topics, total = group["name"], list(map(definition, group["topics"])), 0
    client.groups.put(name, topics=topics, pipeline=pipelines.get(name))
    for topic in topics:
        for user_id in users.values() if topic["scoping"]["user_scoped"] else [None]:
            count, doubt = copy(name, topic, user_id)
            total += count
            if doubt:
                doubts.append(f"{name}, {topic['topic_name']}, {user_id}: {doubt}")
    print(f"{name}: {total} memories")
    #> demo-support: 3 memories

if doubts:
    sys.exit("\n".join(doubts))
