from memorist import Memorist

client = Memorist()


def after_each_turn(user_id, messages):
    run = client.memories.add(messages, user_id=user_id)
    # The input is on disk. Check the status, and get back to the user.
    return run.status != "failed"


turn = [{"role": "user", "content": "I start a new job in March."}]
print("accepted:", after_each_turn("demo-kofi", turn))
#> accepted: True
