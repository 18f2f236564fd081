from memorist import Memorist

client = Memorist()
chat = {"user_id": "demo-rewind-jon", "conversation_id": "reading"}

turn = [
    {"role": "user", "content": "Suggest a novel."},
    {"role": "assistant", "content": "Try Moby-Dick."},
]
saved = client.conversations.append(messages=turn, remember=True, **chat)
question, answer = saved.messages

# Jon asks for another answer. Keep his question, and drop what follows it.
client.conversations.rewind(
    after=question.sequence, expected_last_sequence=answer.sequence, **chat
)
another = {"role": "assistant", "content": "Try Middlemarch."}
client.conversations.append(messages=[another], remember=True, **chat)

replay = client.conversations.replay(**chat)
for message in replay.messages:
    print(message.sequence, message.content)
    #> 1 Suggest a novel.
    #> 2 Try Middlemarch.

client.erase(user_id="demo-rewind-jon")  # Clean up.
