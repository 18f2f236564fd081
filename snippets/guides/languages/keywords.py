from memorist import Memorist

client = Memorist()
facts = {"home": "去年、京都に引っ越しました。", "job": "高校で英語を教えています。"}
client.memories.put(
    [{"key": key, "content": fact} for key, fact in facts.items()], user_id="demo-sota"
)

found = client.memories.search("京都", user_id="demo-sota", retrieval="bm25")
print([memory.content for memory in found])
#> ['去年、京都に引っ越しました。']
