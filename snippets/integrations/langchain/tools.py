# needs: memorist[langchain], langchain-openai, a language model
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from memorist import Memorist
from memorist.integrations.langchain import memory_tools

agent = create_agent(
    ChatOpenAI(model="gpt-6-luna", reasoning_effort="none", use_responses_api=False),
    tools=memory_tools(),
    system_prompt="Save lasting facts about the user. Search before you advise.",
)
who = {"user_id": "demo-tomas"}

agent.invoke({"messages": ["I'm vegetarian."]}, context=who)
state = agent.invoke({"messages": ["What should I cook tonight?"]}, context=who)

for message in state["messages"]:
    if message.type == "tool":
        print("The model called", message.name)
        #> The model called search_memory
print(state["messages"][-1].text)
#> Try a mushroom risotto.

Memorist().erase(user_id="demo-tomas")  # Clean up.
