import asyncio

from memorist import AsyncMemorist, ConflictError, Memory

client = AsyncMemorist()
user = {"user_id": "demo-wedding"}


async def tick_off(plan: Memory, task: str) -> None:
    left = [each for each in plan.metadata["open"] if each != task]
    await client.memories.update(
        plan.id, metadata={"open": left}, expected_version=plan.version, **user
    )


async def main():
    tasks = {"open": ["venue", "band", "cake"]}
    goal = {"key": "plan", "content": "Plan the wedding.", "metadata": tasks}
    [plan] = await client.memories.put(
        [goal], **user
    )  # Two agents both read this version.

    await tick_off(plan, "venue")
    try:
        await tick_off(plan, "band")  # This would put the venue back on the list.
    except ConflictError as conflict:
        print(conflict.status, conflict.code)
        #> 409 version-conflict
        await tick_off(await client.memories.lookup("plan", **user), "band")

    plan = await client.memories.lookup("plan", **user)
    print(plan.metadata)
    #> {'open': ['cake']}


asyncio.run(main())
