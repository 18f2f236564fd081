# needs: memorist[langchain], langchain-openai, a language model
from langchain.agents import create_agent

from memorist import Memorist
from memorist.integrations.langchain import memory_tools

agent = create_agent(
    "openai:gpt-4.1-mini",
    tools=memory_tools(),
    system_prompt="Save lasting facts about the user. Search before you advise.",
)
who = {"user_id": "demo-tomas"}

agent.invoke({"messages": ["I'm vegetarian."]}, context=who)
state = agent.invoke({"messages": ["What should I cook tonight?"]}, context=who)

*_, found, answer = state["messages"]
print(found.name, found.text)
#> search_memory - I'm vegetarian.
print(answer.text)
#> Try a mushroom risotto.

Memorist().erase(user_id="demo-tomas")
