# needs: openai, a language model
from openai import OpenAI

from memorist import Memorist

llm = OpenAI()
client = Memorist()
SYSTEM = {"role": "system", "content": "You are a helpful assistant."}


def chat(user_id, conversation_id, history, question):
    ids = {"user_id": user_id, "conversation_id": conversation_id}
    recalled = client.recall(question, recent_turns=len(history), **ids)
    with_notes = f"{recalled.text}\n\n{question}".lstrip()

    asked = {"role": "user", "content": question}
    prompt = [SYSTEM, *history, {"role": "user", "content": with_notes}]
    reply = llm.chat.completions.create(model="gpt-6-luna", messages=prompt)
    answered = reply.choices[0].message
    history += [asked, answered]

    client.conversations.append(messages=[asked, answered], remember=True, **ids)
    return answered.content


print(chat("demo-wren", "monday", [], "I'm vegetarian."))
#> Noted!

# Days later, in a new conversation, the history is empty again.
print(chat("demo-wren", "friday", [], "What should I cook tonight?"))
#> Try a mushroom risotto.

client.erase(user_id="demo-wren")  # Clean up.
