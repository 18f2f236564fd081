# needs: memorist[langchain], langchain-openai, a language model
from langchain_classic.chains import LLMChain
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_openai import ChatOpenAI

from memorist import Memorist
from memorist.integrations.langchain import MemoristMemory

prompt = ChatPromptTemplate([MessagesPlaceholder("chat_history"), ("user", "{input}")])


def make_chain(session_id):
    memory = MemoristMemory(session_id=session_id, user_id="demo-clara", remember=True)
    return LLMChain(llm=ChatOpenAI(model="gpt-6-luna"), prompt=prompt, memory=memory)


make_chain("monday").invoke({"input": "I'm vegetarian."})
print(make_chain("friday").invoke({"input": "What should I cook tonight?"})["text"])
#> Try a mushroom risotto.

# After a restart, the window is refilled.
print([message.text for message in make_chain("monday").memory.chat_history])
#> ["I'm vegetarian.", 'Noted!']

Memorist().erase(user_id="demo-clara")  # Clean up.
