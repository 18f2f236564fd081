from memorist import Memorist

client = Memorist()


def load_history(user_id, conversation_id):
    page = client.conversations.replay(conversation_id, user_id=user_id, last=20)
    history = [message.to_openai() for message in page.messages]
    # A model refuses a tool's answer whose call was cut off, so start at a user's turn.
    while history and history[0]["role"] != "user":
        del history[0]
    return history


turn = [
    {"id": "m1", "role": "user", "content": "I am going to Kyoto."},
    {"id": "m2", "role": "assistant", "content": "When do you leave?"},
]
client.conversations.append("trip", turn, user_id="demo-zed", remember=True)

# After a restart, or on another machine:
for message in load_history("demo-zed", "trip"):
    print(message)
    #> {'role': 'user', 'content': 'I am going to Kyoto.'}
    #> {'role': 'assistant', 'content': 'When do you leave?'}
