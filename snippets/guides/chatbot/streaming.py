# needs: openai, a language model
from openai import OpenAI

from memorist import Memorist

llm = OpenAI()
client = Memorist()
SYSTEM = {"role": "system", "content": "You are a helpful assistant."}


def stream_answer(user_id, conversation_id, history, question):
    ids = {"user_id": user_id, "conversation_id": conversation_id}
    recalled = client.recall(question, recent_turns=len(history), **ids)
    with_notes = f"{recalled.text}\n\n{question}".lstrip()

    asked = {"role": "user", "content": question}
    prompt = [SYSTEM, *history, {"role": "user", "content": with_notes}]
    answer = ""
    try:
        with llm.chat.completions.create(
            model="gpt-6-luna", messages=prompt, stream=True
        ) as stream:
            for chunk in stream:
                if chunk.choices and (piece := chunk.choices[0].delta.content):
                    answer += piece
                    yield piece
    finally:  # This also runs if the user leaves halfway.
        if answer:  # It is empty if the model failed before its first word.
            turn = [asked, {"role": "assistant", "content": answer}]
            history += turn
            client.conversations.append(messages=turn, remember=True, **ids)


client.memories.put([{"content": "I'm vegetarian."}], user_id="demo-xavi")
for piece in stream_answer("demo-xavi", "dinner", [], "What should I cook tonight?"):
    print(f"Send to the user: {piece!r}")
    #> Send to the user: 'Try '
    #> Send to the user: 'a '
    #> Send to the user: 'mushroom '
    #> Send to the user: 'risotto.'

client.erase(user_id="demo-xavi")  # Clean up.
