from memorist import Memorist

client = Memorist()
messages = [{"role": "user", "content": "I live at 4 Mill Lane."}]
saved = client.conversations.append(
    "signup", messages, user_id="demo-milo", remember=True
)
client.runs.wait(saved.run_id)  # Only so that this example can print.

receipt = client.erase(user_id="demo-milo")
print(receipt.model_dump(exclude={"revised", "buffered", "rebuilds"}))
#> {'memories': 1, 'conversations': 1, 'messages': 1, 'runs': 1}
