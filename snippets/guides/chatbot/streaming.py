# needs: openai, a language model
from openai import OpenAI

from memorist import Memorist

llm = OpenAI()
client = Memorist()


def stream_answer(user_id, conversation_id, question):
    found = client.memories.search(question, user_id=user_id, limit=5)
    notes = f"The user said these earlier: {[memory.content for memory in found]}"
    asked = {"role": "user", "content": question}
    prompt = [{"role": "system", "content": notes}, asked]
    answer = ""
    try:
        for chunk in llm.chat.completions.create(
            model="gpt-4.1-mini", messages=prompt, stream=True
        ):
            if chunk.choices and (piece := chunk.choices[0].delta.content):
                answer += piece
                yield piece
    finally:  # Also if the user leaves halfway.
        turn = [asked, {"role": "assistant", "content": answer}]
        client.conversations.append(
            conversation_id, turn, user_id=user_id, remember=True
        )


client.memories.put([{"content": "I'm vegetarian."}], user_id="demo-xavi")
print(list(stream_answer("demo-xavi", "dinner", "What should I cook tonight?")))
#> ['Try ', 'a ', 'mushroom ', 'risotto.']

client.erase(user_id="demo-xavi")
