# needs: memorist[langchain], langchain-openai, a language model
from langchain.agents import create_agent

from memorist import Memorist
from memorist.integrations.langchain import MemoristMiddleware

memory = MemoristMiddleware()
agent = create_agent("openai:gpt-6-luna", middleware=[memory])


def chat(conversation_id, text):
    who = {"user_id": "demo-lena", "conversation_id": conversation_id}
    return agent.invoke({"messages": [text]}, context=who)["messages"][-1].text


chat("monday", "I'm vegetarian.")
print(chat("friday", "What should I cook tonight?"))
#> Try a mushroom risotto.

Memorist().erase(user_id="demo-lena")  # Clean up.
