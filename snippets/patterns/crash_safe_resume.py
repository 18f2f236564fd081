from memorist import Memorist

client = Memorist()
user = {"user_id": "demo-bookkeeper"}


def check_invoices(job: str, crash_at: int | None = None) -> None:
    progress = client.memories.lookup(job, **user)
    for invoice in range(progress.metadata["done"] + 1, 6):
        finding = {"content": f"Invoice {invoice} is paid.", "tags": ["finding"]}
        client.memories.put([finding], idempotency_key=f"{job}/{invoice}", **user)
        if invoice == crash_at:
            raise SystemExit("killed after a write, before its checkpoint")
        client.memories.update(progress.id, metadata={"done": invoice}, **user)


job = {"key": "audit-7", "content": "Check five invoices.", "metadata": {"done": 0}}
client.memories.put([job], **user)
try:
    check_invoices("audit-7", crash_at=3)
except SystemExit as crash:
    print(crash)
    #> killed after a write, before its checkpoint

check_invoices("audit-7")  # Writes invoice 3 again.
print("findings:", client.memories.count(where={"tags": ["finding"]}, **user))
#> findings: 5
