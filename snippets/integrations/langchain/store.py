# needs: memorist[langchain]
from langgraph.config import get_store
from langgraph.func import entrypoint

from memorist import Memorist
from memorist.integrations.langchain import MemoristStore

store = MemoristStore(user_at=1)
store.put(("notes", "demo-sana2"), "diet", {"text": "Sana is vegetarian."})
store.put(("notes", "demo-sana2"), "home", {"text": "Sana lives in Lahore."})


@entrypoint(store=store)
def advise(question):
    [best] = get_store().search(("notes", "demo-sana2"), query=question, limit=1)
    return best.value["text"]


print(advise.invoke("Does she eat meat?"))
#> Sana is vegetarian.

Memorist().erase(user_id="demo-sana2")
print(store.get(("notes", "demo-sana2"), "diet"))
#> None
