# needs: memorist[langchain], langchain-openai, a language model
from langchain_classic.chains import LLMChain
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_openai import ChatOpenAI

from memorist.integrations.langchain import MemoristMemory

prompt = ChatPromptTemplate([MessagesPlaceholder("chat_history"), ("user", "{input}")])


def make_chain():
    memory = MemoristMemory(session_id="dinner", user_id="demo-clara", max_tokens=500)
    return LLMChain(llm=ChatOpenAI(model="gpt-4.1-mini"), prompt=prompt, memory=memory)


make_chain().invoke({"input": "I'm vegetarian."})

chain = make_chain()  # After a restart, the window is refilled.
print(chain.invoke({"input": "What should I cook tonight?"})["text"])
#> Try a mushroom risotto.
print(len(chain.memory.chat_history))
#> 4

chain.memory.clear(delete_history=True)
