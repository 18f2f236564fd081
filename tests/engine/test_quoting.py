"""What may reach a prompt, by each of the engine's ways to one."""

import json

import pytest

from memorist import InvalidRequestError
from memorist.models import tokens
from tests.support.engines import Rig
from tests.support.helpers import chat, contents, file_bytes, put, recalled, said, topic
from tests.support.secrets import API_KEY

ANN = {"user_id": "ann"}
PASSWORD = "Zebra!9921x"


def prompts(rig, query, conversation_id="old", **scope):
    """Everything that the ways to a prompt give, with the floor off so that nothing is hidden by chance."""
    client = rig.client
    replies = [
        client.recall(query, min_similarity=0, explain=True, **ANN, **scope),
        client.context(query, max_tokens=4000, min_similarity=0, **ANN, **scope),
        client.conversations.excerpts(conversation_id, limit=100, **ANN, **scope),
    ]
    return [reply.model_dump_json() for reply in replies]


def assert_only(texts, present, *absent):
    for text in texts:
        assert present in text and not [word for word in absent if word in text], text


@pytest.mark.parametrize("between", [2, 40])
@pytest.mark.parametrize("is_one_call", [True, False])
def test_a_secret_is_masked_however_much_later_it_is_repeated(rig, between, is_one_call):
    texts = [f"My wifi password is {PASSWORD}", *["Fine."] * between, f"Then type {PASSWORD} to join the network."]
    messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
    for call in [messages] if is_one_call else [messages[:1], messages[1:-1], messages[-1:]]:
        rig.client.conversations.append("old", call, **ANN)
    assert_only(prompts(rig, "How do I join the network?"), "type [redacted password] to join", PASSWORD)


def test_a_secret_is_masked_in_other_conversations_in_memories_and_where_it_came_before_its_label(rig):
    chat(rig, "old", "2026-01-01", f"I typed {PASSWORD} into the router, but it refuses me.")
    chat(rig, "told", "2026-01-02", f"My wifi password is {PASSWORD}")
    chat(rig, "later", "2026-01-03", f"I have been using {PASSWORD} on my router for years.")
    put(rig.client, f"Joins the router with {PASSWORD}.", pinned=True)
    assert_only(prompts(rig, "What did I type into the router?"), "typed [redacted password] into", PASSWORD)
    assert "I have been using [redacted password] on my router for years." in contents(
        rig.client.memories.iterate(**ANN)
    )
    chat(rig, "own", "2026-01-04", f"My ticket is {PASSWORD}.", user_id="bob")
    assert PASSWORD in str(recalled(rig, "What is my ticket?", user_id="bob"))


def test_a_secret_that_was_put_is_masked_where_it_is_repeated(rig):
    put(rig.client, f"The wifi password is {PASSWORD}")
    chat(rig, "old", "2026-01-01", f"I typed {PASSWORD} into the router.")
    assert_only(prompts(rig, "What did I type into the router?"), "typed [redacted password] into", PASSWORD)


def test_a_secret_that_was_told_twice_stays_masked_when_one_telling_is_erased(rig):
    for told in ("first", "second"):
        chat(rig, told, "2026-01-01", f"My wifi password is {PASSWORD}")
    rig.client.erase(conversation_id="first", **ANN)
    chat(rig, "old", "2026-01-02", f"I typed {PASSWORD} into the router.")
    assert_only(prompts(rig, "What did I type into the router?"), "typed [redacted password] into", PASSWORD)


def test_a_pin_in_a_tools_arguments_is_masked_when_a_later_append_repeats_it(rig):
    call = {"id": "1", "type": "function", "function": {"name": "unlock", "arguments": '{"pin": "482913"}'}}
    rig.client.conversations.append("old", [said("Open the door."), {"role": "assistant", "tool_calls": [call]}], **ANN)
    rig.client.conversations.append("old", [{"role": "assistant", "content": "I opened the door with 482913."}], **ANN)
    assert_only(prompts(rig, "What did you open the door with?"), "with [redacted PIN]", "482913")


@pytest.mark.parametrize("way", ["text", "messages", "put", "document"])
def test_a_known_secret_stays_off_the_disk_by_any_way_in(tmp_path, way):
    text = f"I have been using {PASSWORD} on my router for years."
    with Rig(tmp_path / "db", masking="everywhere") as rig:
        chat(rig, "told", "2026-01-01", f"My wifi password is {PASSWORD}")
        memories, documents = rig.client.memories, rig.client.documents
        {
            "text": lambda: memories.add(text, **ANN),
            "messages": lambda: memories.add([said(text)], **ANN),
            "put": lambda: put(rig.client, text),
            "document": lambda: documents.put("wifi.txt", text, **ANN),
        }[way]()
        rig.work()
        assert "using [redacted password] on my" in rig.client.recall("What do I use on my router?", **ANN).text
        assert PASSWORD.encode() not in file_bytes(rig.path)


def test_a_plain_word_that_was_a_password_is_only_masked_nearby(rig):
    chat(rig, "told", "2026-01-02", "My password is sunshine", "Got it: sunshine.", remember=False)
    chat(rig, "old", "2026-01-03", "I moved south for the sunshine.")
    assert_only(prompts(rig, "Why did I move south?"), "for the sunshine", "Got it: sunshine")


def test_a_secret_in_a_tools_arguments_stays_off_the_disk_when_a_later_call_repeats_it(tmp_path):
    call = {
        "id": "c",
        "type": "function",
        "function": {"name": "join", "arguments": json.dumps({"password": PASSWORD})},
    }
    with Rig(tmp_path / "db", embeds=False, masking="everywhere") as rig:
        for message in (
            {"role": "assistant", "content": f"Trying {PASSWORD} now.", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": f"Joined with {PASSWORD}"},
        ):
            rig.client.conversations.append("old", [message], remember=True, **ANN)
        rig.client.memories.add([said(f"I use {PASSWORD} daily.")], conversation_id="old", **ANN)
        assert b"Joined with" in file_bytes(rig.path) and PASSWORD.encode() not in file_bytes(rig.path)


def test_a_reply_is_masked_if_its_question_arrives_while_it_is_embedded(rig):
    asks = {"role": "assistant", "content": "What's your password?"}
    rig.embedder.meanwhile = lambda: rig.client.conversations.append("old", [asks], **ANN)
    rig.client.conversations.append("old", [said("kangaroo")], **ANN)
    assert [excerpt.text for excerpt in rig.client.conversations.excerpts("old", **ANN).excerpts][
        1
    ] == "[redacted password]"


def test_what_was_stored_with_masking_off_is_masked_once_it_is_on(tmp_path):
    with Rig(tmp_path / "db", masking="off") as rig:
        chat(rig, "old", "2026-01-01", "Hello", "What's your password?", "kangaroo")
        assert_only(prompts(rig, "What is my password?"), "kangaroo")
        assert [memory.in_reply_to for memory in rig.client.memories.iterate(**ANN)] == ["What's your password?"]
    with Rig(tmp_path / "db") as rig:
        assert_only(prompts(rig, "What is my password?"), "your password?", "kangaroo")


def test_verbatim_memories_and_documents_are_masked_unless_they_allow_secrets(rig):
    put(rig.client, f"Deploys with the API key {API_KEY}.")
    rig.client.documents.put("flat.md", f"# Flat\n\n## Wifi password\n\n{PASSWORD}\n", **ANN)
    assert_only(
        prompts(rig, "wifi password")[:2], "[flat.md > Flat > Wifi password] [redacted password]", PASSWORD, API_KEY
    )
    assert API_KEY in next(rig.client.memories.iterate(**ANN)).content
    rig.client.documents.put("flat.md", f"## Wifi password\n\n{PASSWORD}\n", metadata={"allow_secrets": True}, **ANN)
    assert_only(prompts(rig, "wifi password")[:2], PASSWORD, API_KEY)


def test_a_documents_secrets_are_masked_in_the_chunks_that_lack_their_label(rig):
    rows = "".join(f"shop{at}.example,amy{at},{'sunshine' if at == 140 else f'Qw{at}x!zq'}\n" for at in range(150))
    rig.client.documents.put("logins.csv", f"site,user,password\n{rows}", format="text", **ANN)
    for at in (0, 140, 149):
        text = rig.client.recall(f"shop{at}.example amy{at}", **ANN).text
        assert f"amy{at},[redacted password]" in text and "!zq" not in text and "sunshine" not in text

    later = f"# Joining\n\nType {PASSWORD} to join the network, and enjoy the sunshine outside."
    rig.client.documents.put("wifi.md", later, **ANN)
    rig.client.documents.put("wifi.md", f"# Keys\n\nPassword: {PASSWORD}\n\nOld password: sunshine\n\n{later}", **ANN)
    text = rig.client.recall("How do I join the network?", **ANN).text
    assert "Type [redacted password] to join the network, and enjoy the sunshine" in text


def test_a_deleted_fact_leaves_summaries_and_replies_that_came_after_a_tool_call(rig):
    rig.client.groups.put("chats", template="personalization", options={"conversation_summary": True})
    call = {"id": "c", "type": "function", "function": {"name": "note", "arguments": "{}"}}
    messages = [
        said("I have been diagnosed with chronic leukaemia."),
        *[{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": "c", "content": "saved"}] * 2,
        {"role": "assistant", "content": "I am sorry to hear about your blood cancer, and I will keep it in mind."},
        said("I work as a baker in Oslo."),
    ]
    rig.client.conversations.append("old", messages, remember=True, group="chats", **ANN)
    rig.work()
    [fact] = rig.client.memories.search("leukaemia", topics=["UserKnowledge"], limit=1, group="chats", **ANN)
    rig.client.memories.delete(fact.id, group="chats", **ANN)
    assert_only(prompts(rig, "What about my leukaemia?", group="chats"), "baker", "leukaemia", "cancer")
    summary = rig.client.context(max_tokens=999, conversation_id="old", group="chats", **ANN).summary
    assert summary.content == "I work as a baker in Oslo."


def test_the_reply_to_an_erased_message_is_not_quoted(rig):
    chat(
        rig,
        "old",
        "2026-01-01",
        "I can't eat peanuts.",
        "Noted, you're allergic to peanuts.",
        "I bake.",
        "Try a rye loaf.",
    )
    rig.client.erase(conversation_id="old", message_id="0", **ANN)
    assert_only(prompts(rig, "You said I could bake what, given my peanut allergy?"), "rye loaf", "peanuts")


@pytest.mark.parametrize("remember", [True, False])
def test_a_prompt_does_not_cross_tenants(rig, remember):
    client = rig.client
    client.groups.put("firms", topics=[topic("Facts", by=["tenant"])])
    for tenant, budget in [("acme", "4 million"), ("globex", "9 thousand")]:
        scope = {"group": "firms", "properties": {"tenant": tenant}}
        chat(rig, tenant, "2026-01-01", f"Our budget is {budget}.", remember=remember, **scope)
        put(client, f"We spent {budget} last year.", **scope)
    assert_only(prompts(rig, "What is our budget?", "globex", **scope), "budget is 9 thousand", "4 million")
    assert client.conversations.excerpts("acme", **ANN, **scope).last_sequence == 0
    assert not recalled(rig, "What is our budget?")
    for read in (
        client.recall,
        client.conversations.excerpts,
        lambda text, **more: client.context(text, max_tokens=99, **more),
    ):
        with pytest.raises(InvalidRequestError, match="needs the property 'tenant'"):
            read("acme", group="firms", **ANN)
    assert len(client.memories.search("spent", group="firms", **ANN)) >= 2
    every = client.recall(
        "What did we spend?", group="firms", topics=[{"name": "Facts", "properties": {"tenant": None}}], **ANN
    )
    assert "4 million" in every.text and "9 thousand" in every.text


def test_tenants_that_share_a_conversations_id_read_and_rewind_only_their_own_messages(rig):
    client, log = rig.client, rig.client.conversations
    client.groups.put("firms", topics=[topic("Facts", by=["tenant"])])
    acme, globex = ({"properties": {"tenant": tenant}, **ANN} for tenant in ("acme", "globex"))
    log.append("help", [said("Our budget is 9 thousand.")], remember=True, group="firms", **globex)
    log.append("help", [said("Our budget is 4 million.")] * 25, remember=True, group="firms", **acme)
    rig.work()
    context = client.context(conversation_id="help", max_tokens=999, group="firms", **globex)
    assert_only(
        [context.model_dump_json(), log.replay("help", last=1, **globex).model_dump_json()], "9 thousand", "4 million"
    )
    assert context.left_out.turns == 0 and len(list(log.messages("help", **globex))) == 1
    with pytest.raises(InvalidRequestError, match="other properties"):
        log.rewind("help", after=0, **globex)
    assert log.rewind("help", after=1, **acme).messages == 25


@pytest.mark.parametrize(
    "query", ["", " ", [], [{"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}]]
)
def test_a_message_without_text_recalls_the_pinned_memories(rig, query):
    put(rig.client, "Answer in Dutch.", pinned=True)
    put(rig.client, "I keep bees.")
    assert contents(rig.client.recall(query, **ANN).memories) == ["Answer in Dutch."]
    assert contents(rig.client.context(query, max_tokens=200, **ANN).pinned) == ["Answer in Dutch."]


def test_content_parts_are_a_query(rig):
    put(rig.client, "I keep bees.")
    parts = [{"type": "image_url", "image_url": {"url": "data:,"}}, {"type": "text", "text": "Are my bees healthy?"}]
    assert contents(rig.client.recall(parts, **ANN).memories) == ["I keep bees."]


def test_excerpts_keep_to_their_budget_and_page_backwards(rig):
    chat(
        rig,
        "old",
        "2026-01-01",
        *(f"Chapter {number}. " + "Lorem ipsum é. " * 300 for number in range(7)),
        remember=False,
    )
    sequences, before = [], None
    while True:
        page = rig.client.conversations.excerpts("old", before=before, max_tokens=500, **ANN)
        assert sum(tokens.estimate(excerpt.text) for excerpt in page.excerpts) <= 500
        assert all(excerpt.is_cut and excerpt.text.startswith("Chapter") for excerpt in page.excerpts)
        sequences[:0] = [excerpt.sequence for excerpt in page.excerpts]
        if not page.has_more:
            break
        before = sequences[0]
    assert sequences == [*range(1, 8)]
