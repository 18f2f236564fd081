"""Where secrets are masked, under each value of MEMORIST_MASK_SECRETS."""

import json
from datetime import timedelta

import httpx
import pytest
from typer.testing import CliRunner

from memorist import ConflictError, Memorist, PreExtractedItem, SetupError
from memorist.cli import app
from memorist.models import limits
from memorist.pipeline.chunking import CHUNK_CHARACTERS
from memorist.providers.served_model import ServedModel
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport
from memorist.testing import MockServer
from tests.support.engines import Rig
from tests.support.helpers import contents, file_bytes, put, said
from tests.support.model_server import ModelServer
from tests.support.secrets import API_KEY, CARD, noise, private_key

PASSWORD = "Xq7!vermilion"
TOLD = f"I live in Oslo and my password is {PASSWORD}."
MASKED = "I live in Oslo and my password is [redacted password]."
ASKS = {"role": "assistant", "content": "What's your password?"}


@pytest.fixture
def opened(tmp_path):
    """Opens the same database with any setting."""
    return lambda masking="memories", name="db", **more: Rig(tmp_path / name, embeds=False, masking=masking, **more)


def stored(rig):
    return contents(rig.client.memories.iterate(user_id="ann"))[::-1]


def web(rig):
    return httpx.Client(transport=InlineTransport(create_app(rig.engine, None)), base_url="http://127.0.0.1:8420")


def leaks(rig, *secrets):
    return [each for each in secrets or (PASSWORD, API_KEY, CARD) if each.encode() in file_bytes(rig.path)]


@pytest.mark.parametrize("given", [TOLD, [said(TOLD)], [PreExtractedItem(content=TOLD, topic="UserKnowledge")]])
def test_no_input_leaves_its_secret_in_a_memory_a_trace_or_a_dry_run(opened, given):
    with opened() as rig:
        assert PASSWORD not in rig.client.memories.dry_run(given, user_id="ann").model_dump_json()
        rig.client.memories.add(given, user_id="ann")
        rig.work()
        assert stored(rig) == [MASKED]
        assert not leaks(rig)


def test_the_log_and_put_stay_verbatim_by_default(opened):
    with opened() as rig:
        rig.client.conversations.append("chat", [ASKS], user_id="ann")
        appended = rig.client.conversations.append("chat", [said(PASSWORD), said(TOLD)], user_id="ann", remember=True)
        assert PASSWORD not in rig.client.runs.trace(appended.run_id).model_dump_json()
        rig.work()
        assert MASKED in stored(rig) and PASSWORD not in str(stored(rig))
        assert contents(rig.client.conversations.replay("chat", user_id="ann").messages)[1:] == [PASSWORD, TOLD]
        assert put(rig.client, TOLD).content == TOLD


def test_off_masks_nothing(opened):
    with opened("off") as rig:
        rig.client.memories.add(TOLD, user_id="ann")
        rig.work()
        assert stored(rig) == [TOLD]


def test_a_model_is_shown_no_secret_of_the_input_or_of_a_stored_memory(opened):
    with ModelServer() as model, opened(model=ServedModel(model.url, "scripted", None, timeout=2)) as rig:
        put(rig.client, f"Lives in Oslo, and pays with {CARD}.")
        model.script = [{"memories": [{"content": "Lives in Oslo.", "topic": "UserKnowledge"}]}, {"decisions": []}]
        run_id = rig.client.memories.add(TOLD, user_id="ann").run_id
        rig.work()
        shown = json.dumps(model.requests) + rig.client.runs.trace(run_id).model_dump_json()
        assert MASKED in shown and "pays with [redacted card number]" in shown
        assert PASSWORD not in shown and CARD not in shown


def test_a_compression_leaves_the_secrets_of_put_memories_out_of_its_summary(opened):
    with opened() as rig:
        put(rig.client, TOLD)
        put(rig.client, "I like tea.")
        run_id = rig.client.memories.compress(user_id="ann", before=rig.now + timedelta(days=1)).run_id
        rig.work()
        assert stored(rig) == [f"{MASKED}\nI like tea."]
        assert PASSWORD not in rig.client.runs.trace(run_id).model_dump_json()


def test_a_private_key_longer_than_a_piece_is_masked_whole(opened):
    key = private_key(lines=3 * CHUNK_CHARACTERS // 64)
    with opened() as rig:
        rig.client.memories.add(f"I live in Oslo.\n{key}\nI work as a nurse.", user_id="ann")
        rig.work()
        assert {"I live in Oslo.", "I work as a nurse."} <= set(stored(rig))
        assert not leaks(rig, *key.splitlines())


@pytest.mark.parametrize("masking", ["memories", "everywhere"])
def test_markers_cannot_push_a_text_past_its_limit(opened, masking):
    text = "My PIN is 4821. ".ljust(limits.TEXT_BYTES)
    with opened(masking) as rig:
        run_id = rig.client.conversations.append("chat", [said(text)], user_id="ann", remember=True).run_id
        rig.work()
        trace = rig.client.runs.trace(run_id)
        assert rig.client.runs.get(run_id).status == "completed"
        assert trace.input["conversation"]["messages"][0]["content"].strip() == "My PIN is *."


def test_everywhere_keeps_secrets_off_the_disk_on_every_route(opened, either_database):
    metadata = {"password": PASSWORD, "notes": [{"text": f"Use {API_KEY}"}], "card": int(CARD), "size": 3}
    arguments = json.dumps({"user": "ann", "password": f'{PASSWORD}"\\', "pin": 4821, "note": f"é\n{API_KEY}"})
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{noise(99)}/AI{'za'}{noise(99)}"}}
    messages = [
        said([{"type": "text", "text": TOLD}, image], id="first", metadata=metadata),
        {
            "role": "assistant",
            "reasoning": TOLD,
            "reasoning_content": TOLD,
            "tool_calls": [
                {"id": "c1", "type": "function", "function": {"name": "log_in", "arguments": arguments}},
                {"id": "c2", "type": "custom", "custom": {"name": "shell", "input": f"export KEY={API_KEY}"}},
            ],
        },
        {"role": "tool", "tool_call_id": "c1", "content": arguments},
        ASKS,
        said(PASSWORD),
    ]
    with opened("everywhere") as rig, web(rig) as http:
        client = rig.client
        for given in (TOLD, messages, [PreExtractedItem(content=TOLD, topic="UserKnowledge")]):
            client.memories.add(given, user_id="ann")
        logged = client.conversations.append("chat", messages, user_id="ann", metadata=metadata, remember=True).messages
        memory = put(client, TOLD, metadata=metadata, tags=["home"])
        updated = client.memories.update(memory.id, user_id="ann", content=f"I pay with {CARD}.", metadata=metadata)
        new = {"agent_id": "bot", "content": TOLD, "metadata": metadata}
        dakera_id = http.post("/dakera/v1/memory/store", json=new).json()["memory"]["id"]
        session_id = http.post("/dakera/v1/sessions/start", json=new).json()["session"]["id"]
        http.post("/dakera/v1/memories/store/batch", json={"agent_id": "bot", "memories": [new]}).raise_for_status()
        http.put(f"/dakera/v1/memory/update/{dakera_id}?agent_id=bot", json={"content": API_KEY}).raise_for_status()
        http.post(f"/dakera/v1/sessions/{session_id}/end", json={"summary": TOLD}).raise_for_status()
        rig.work()

        assert not leaks(rig) and MASKED.encode() in file_bytes(rig.path)
        assert (logged[0].id, logged[0].content) == ("first", [{"type": "text", "text": MASKED}, image])
        assert json.loads(logged[1].tool_calls[0].function.arguments) == json.loads(logged[2].content)
        assert json.loads(logged[2].content) == {
            "user": "ann",
            "password": "[redacted password]",
            "pin": "[redacted PIN]",
            "note": "é\n[redacted API key]",
        }
        assert (updated.content, updated.tags) == ("I pay with [redacted card number].", ["home"])
        assert updated.metadata["size"] == 3


def test_everywhere_leaves_ids_as_they_are(opened):
    with opened("everywhere") as rig:
        [message] = rig.client.conversations.append(CARD, [said(TOLD, id=CARD)], user_id=CARD).messages
        memory = put(rig.client, TOLD, user_id=CARD, key=API_KEY)
        assert (message.id, memory.user_id, memory.key) == (CARD, CARD, API_KEY)
        assert contents(rig.client.conversations.replay(CARD, user_id=CARD).messages) == [MASKED]


def test_everywhere_takes_a_repeated_append_for_a_repeat(opened):
    with opened() as rig:
        rig.client.conversations.append("chat", [said(TOLD, id="before")], user_id="ann")
    with opened("everywhere") as rig, web(rig) as http:

        def append(*messages, **headers):
            reply = http.post(
                "/v1/conversations/append",
                json={"messages": messages, "conversation_id": "chat", "user_id": "ann"},
                headers=headers,
            )
            return [each["sequence"] for each in reply.raise_for_status().json()["messages"]]

        secret, once = "Zk4#saffron", {"Idempotency-Key": "once"}
        assert append(said(TOLD, id="before"), ASKS) == [1, 2]
        assert append(said(secret, id="answer")) == append(said(secret, id="answer")) == [3]
        assert append(ASKS) == [4]
        assert append(said(secret), **once) == append(said(secret), **once) == [5]
        assert append(said(secret, id="answer")) == [3]
        assert not leaks(rig, secret)
        with pytest.raises(ConflictError):
            rig.client.conversations.append("chat", [said("I forgot it.", id="answer")], user_id="ann")


def test_everywhere_masks_an_import_and_erasure_still_finds_its_metadata(opened, tmp_path, monkeypatch):
    def command(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    with opened("off", "source") as rig:
        rig.client.conversations.append(
            "chat", [ASKS, said("one sec"), said(PASSWORD)], user_id="ann", metadata={"key": API_KEY}
        )
        put(rig.client, TOLD, key="note")
        for conversation_id, metadata in [("first", {}), ("second", {"paid": f"At Elm Street with {CARD}"})]:
            item = {"content": "I like tea.", "key": "note", "metadata": metadata}
            rig.client.memories.put([item], user_id="ann", properties={"conversation_id": conversation_id})
    monkeypatch.setenv("MEMORIST_EMBEDDER", "none")
    monkeypatch.setenv("MEMORIST_MASK_SECRETS", "everywhere")
    (export := tmp_path / "export.jsonl").write_text(command("export", "--db", rig.path))
    for _ in range(2):
        command("import", export, "--db", tmp_path / "db")
    with opened("everywhere") as rig:
        assert not leaks(rig) and leaks(rig, MASKED, "Elm Street") == [MASKED, "Elm Street"]
        rig.client.erase(user_id="ann", conversation_id="second")
        assert stored(rig) == ["I like tea."] and not leaks(rig, "Elm Street")


def test_the_mocked_server_takes_the_setting_from_its_argument_or_the_environment(monkeypatch):
    monkeypatch.setenv("MEMORIST_MASK_SECRETS", "everywhere")
    for argument, wanted in [(None, MASKED), ("memories", TOLD)]:
        with MockServer(embedder="none", mask_secrets=argument), Memorist() as client:
            assert put(client, TOLD).content == wanted
    with pytest.raises(SetupError, match=r"MEMORIST_MASK_SECRETS: .*'memories', 'everywhere' or 'off'"):
        MockServer(mask_secrets="always")


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def append(rig, messages):
    rig.client.conversations.append("chat", messages, user_id="ann", remember=True)


def send_all(rig, send, messages, is_one_call):
    for call in [messages] if is_one_call else [[each] for each in messages]:
        send(rig, call)
        rig.work()


one_call_or_many = pytest.mark.parametrize("is_one_call", [True, False])
DELAYS = [
    [said("one sec")],
    [said("one sec"), said("hmm"), said("hold on"), said("it is on a note somewhere")] * 2,
    [assistant("I need it to sign in."), said("one sec"), assistant("Take your time. Found it?")],
    [said("Wr0ng!guess"), said("oops")],
]


@one_call_or_many
@pytest.mark.parametrize("masking", ["memories", "everywhere"])
@pytest.mark.parametrize("between", DELAYS)
def test_a_password_is_masked_some_messages_after_the_request(opened, masking, between, is_one_call):
    with opened(masking) as rig:
        chat = [ASKS, *between, said(f"it is {PASSWORD}"), said("it came with my router")]
        send_all(rig, append, chat, is_one_call)
        assert "router" in str(stored(rig)) and PASSWORD not in str(stored(rig))
        assert masking == "memories" or not leaks(rig)


@one_call_or_many
def test_a_request_for_a_secret_ends(opened, is_one_call):
    with opened("everywhere") as rig:
        chat = [ASKS, said(PASSWORD), said("Lisbon"), assistant("Thanks."), said("B2041")]
        chat += [ASKS, said("no"), assistant("Which flight are you on?"), said("BA2490")]
        send_all(rig, append, chat, is_one_call)
        logged = contents(rig.client.conversations.replay("chat", user_id="ann").messages)
        assert logged == [each["content"].replace(PASSWORD, "[redacted password]") for each in chat]


def add(rig, messages):
    rig.client.memories.add(messages, user_id="ann", conversation_id="chat")


@pytest.mark.parametrize("masking", ["memories", "everywhere"])
@pytest.mark.parametrize("between", [[], *DELAYS[1:3]])
def test_a_password_that_is_added_after_its_request_is_never_written(opened, either_database, masking, between):
    with opened(masking) as rig:
        for message in [ASKS, *between, said(PASSWORD)]:
            add(rig, [message])
        assert not leaks(rig)


def test_an_added_password_finds_its_request_in_the_log_or_behind_an_overlap(opened):
    with opened("everywhere") as rig:
        rig.client.conversations.append("chat", [ASKS], user_id="ann")
        add(rig, [said(PASSWORD)])
        for call in [ASKS, said("hmm")], [said("hmm"), said(PASSWORD)]:
            rig.client.memories.add(call, user_id="ann", conversation_id="other")
        assert not leaks(rig)


def test_a_history_that_is_added_again_is_not_masked_as_the_answer_to_its_end(opened):
    with opened("everywhere") as rig:
        add(rig, [said("BA2490"), ASKS])
        run_id = rig.client.memories.add(
            [said("BA2490"), ASKS, said(PASSWORD)], user_id="ann", conversation_id="chat"
        ).run_id
        rig.work()
        assert contents(rig.client.runs.trace(run_id).steps[0].input)[::2] == ["BA2490", "[redacted password]"]


def test_an_echo_stays_off_the_disk_and_its_retry_is_a_repeat(opened):
    chat = [ASKS | {"id": "1"}, said(PASSWORD, id="2"), said("thanks", id="3"), assistant(f"{PASSWORD} works.", id="4")]
    with opened("everywhere") as rig:
        for messages in chat, chat, [*chat, assistant(f"Keep {PASSWORD} safe.", id="5")]:
            append(rig, messages)
        assert len(rig.client.conversations.replay("chat", user_id="ann").messages) == 5
        assert not leaks(rig)
