import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()


async def main():
    agent = {"user_id": "demo-scraper"}

    items = []
    for n in range(120):  # One call an hour, for five days.
        tool = "browser" if n % 2 else "fetch"
        status = [403, 429, 200, 200, 200][n % 5] if tool == "fetch" else 200
        at = f"2026-03-{n // 24 + 1:02}T{n % 24:02}:00:00Z"
        outcome = {"tool": tool, "status": status, "seconds": n % 12, "at": at}
        items.append(
            {"key": at, "content": f"{tool} got {status}.", "metadata": outcome}
        )
    await client.memories.put(items, **agent)

    blocked = {"tool": "fetch", "status": {"any_of": [403, 429]}}
    for name, tests in {
        "fetch calls": {"tool": "fetch"},
        "blocked": blocked,
        "blocked lately": {**blocked, "at": {"gte": "2026-03-05T00:00:00+01:00"}},
        "slow browser calls": {"tool": "browser", "seconds": {"gt": 8}},
        "status as text": {"status": "403"},
    }.items():
        print(
            f"{name}:", await client.memories.count(where={"metadata": tests}, **agent)
        )
        #> fetch calls: 60
        #> blocked: 24
        #> blocked lately: 5
        #> slow browser calls: 20
        #> status as text: 0


asyncio.run(main())
