from memorist import ConflictError, Memorist, Memory

client = Memorist()
user = {"user_id": "demo-wedding"}


def tick_off(plan: Memory, task: str) -> None:
    left = [each for each in plan.metadata["open"] if each != task]
    client.memories.update(
        plan.id, metadata={"open": left}, expected_version=plan.version, **user
    )


tasks = {"open": ["venue", "band", "cake"]}
goal = {"key": "plan", "content": "Plan the wedding.", "metadata": tasks}
[plan] = client.memories.put([goal], **user)  # Two agents both read this version.

tick_off(plan, "venue")
try:
    tick_off(plan, "band")  # This would put the venue back on the list.
except ConflictError as conflict:
    print(conflict.status, conflict.code)
    #> 409 version-conflict
    tick_off(client.memories.lookup("plan", **user), "band")

plan = client.memories.lookup("plan", **user)
print(plan.metadata)
#> {'open': ['cake']}
