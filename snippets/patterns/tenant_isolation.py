from memorist import Memorist

client = Memorist()


def scope(tenant: str, user: str) -> dict:
    """Take both from your own login, and make every call through here."""
    return {"group": "demo-hr", "user_id": user, "properties": {"tenant": tenant}}


scoping = {"user_scoped": True, "scope_properties": ["tenant"]}
topic = {"topic_name": "Payroll", "description": "Pay and leave.", "scoping": scoping}
client.groups.put("demo-hr", topics=[topic])

# Joined by a hyphen, folded to lower case or used as a pattern, these would meet.
callers = [
    ("acme", "demo-eu-demo-kim"),
    ("acme-demo-eu", "demo-kim"),
    ("acme", "demo-kim"),
    ("Acme", "demo-kim"),
    ("acme", "demo-%"),
]
for number, caller in enumerate(callers, 1):
    item = {"key": "pay", "content": f"Pay grade {number}."}
    client.memories.put([item], **scope(*caller))

for caller in callers:
    found = client.memories.search("pay grade", **scope(*caller))
    print(caller, [memory.content for memory in found])
    #> ('acme', 'demo-eu-demo-kim') ['Pay grade 1.']
    #> ('acme-demo-eu', 'demo-kim') ['Pay grade 2.']
    #> ('acme', 'demo-kim') ['Pay grade 3.']
    #> ('Acme', 'demo-kim') ['Pay grade 4.']
    #> ('acme', 'demo-%') ['Pay grade 5.']
