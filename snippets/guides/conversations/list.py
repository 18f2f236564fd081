from memorist import Memorist

client = Memorist()
for name, title in [("chat-1", "Tax return"), ("chat-2", "Holiday ideas")]:
    hello = {"id": "m1", "role": "user", "content": "Hello"}
    client.conversations.append(
        name, [hello], user_id="demo-lola", metadata={"title": title}
    )

for chat in client.conversations.iterate(user_id="demo-lola"):
    print(chat.conversation_id, chat.metadata["title"], chat.last_sequence)
    #> chat-2 Holiday ideas 1
    #> chat-1 Tax return 1
