import asyncio

from memorist import AsyncMemorist

client = AsyncMemorist()
user = {"user_id": "demo-bookkeeper"}


async def check_invoices(job: str, crash_at: int | None = None) -> None:
    progress = await client.memories.lookup(job, **user)
    for invoice in range(progress.metadata["done"] + 1, 6):
        finding = {"content": f"Invoice {invoice} is paid.", "tags": ["finding"]}
        await client.memories.put([finding], idempotency_key=f"{job}/{invoice}", **user)
        if invoice == crash_at:
            raise SystemExit("killed after a write, before its checkpoint")
        await client.memories.update(progress.id, metadata={"done": invoice}, **user)


async def main():
    job = {"key": "audit-7", "content": "Check five invoices.", "metadata": {"done": 0}}
    await client.memories.put([job], **user)
    try:
        await check_invoices("audit-7", crash_at=3)
    except SystemExit as crash:
        print(crash)
        #> killed after a write, before its checkpoint

    await check_invoices("audit-7")  # Writes invoice 3 again.
    print("findings:", await client.memories.count(where={"tags": ["finding"]}, **user))
    #> findings: 5


asyncio.run(main())
