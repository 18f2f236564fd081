# needs: pytest
from memorist import Memorist


def test_a_guests_diet_does_not_replace_the_users():
    # A real server, with the model and the group that you run in production.
    client = Memorist(timeout=120)
    [diet] = client.memories.put(
        [{"key": "diet", "content": "Eats meat."}], user_id="demo-regression"
    )

    said = [{"role": "user", "content": "My sister is visiting. Strictly vegan!"}]
    trial = client.memories.dry_run(said, user_id="demo-regression")

    assert trial.changes
    assert diet.id not in [change.memory_id for change in trial.changes]
