# needs: memorist[langchain], langchain-openai, a language model
from langchain_core.messages import convert_to_openai_messages
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from memorist import Memorist

client, model = Memorist(), ChatOpenAI(model="gpt-6-luna")


def answer(state, config, runtime):
    *earlier, question = state["messages"]
    user_id, thread = runtime.context["user_id"], config["configurable"]["thread_id"]
    notes = client.recall(
        question.text,
        user_id=user_id,
        conversation_id=thread,
        recent_turns=len(earlier),
    ).text
    asked = f"{notes}\n\n{question.text}" if notes else question.text
    reply = model.invoke([("system", "Be brief."), *earlier, ("user", asked)])

    turn = convert_to_openai_messages([question, reply])
    client.conversations.append(thread, turn, user_id=user_id, remember=True)
    return {"messages": [reply]}


builder = StateGraph(MessagesState).add_node(answer).add_edge(START, "answer")
graph = builder.compile(checkpointer=InMemorySaver())


def chat(thread, text):
    config, who = {"configurable": {"thread_id": thread}}, {"user_id": "demo-gwyneth"}
    return graph.invoke({"messages": [text]}, config, context=who)["messages"][-1].text


chat("monday", "I'm vegetarian.")
print(chat("friday", "What should I cook tonight?"))
#> Try a mushroom risotto.

client.erase(user_id="demo-gwyneth")  # Clean up.
