"""What a recall must leave out: other scopes, and memories that are no longer current."""

from datetime import timedelta

import pytest

from memorist import Memorist
from memorist.testing import MockServer, ScriptedModel
from tests.support.engines import Rig
from tests.support.helpers import chat, day, file_bytes, put, recalled, said, topic

WHERE = "Which city do I live in?"


def test_users_groups_and_properties_keep_their_excerpts(rig):
    rig.client.groups.put("work", topics=[topic("Notes", by=["tenant"])])
    places = {
        "oboes": {},
        "harps": {"user_id": "bob"},
        "flutes": {"group": "work", "properties": {"tenant": "a"}},
        "drums": {"group": "work", "properties": {"tenant": "b"}},
    }
    for word, scope in places.items():
        reply = {"role": "assistant", "content": f"The music shop sells {word}."}
        rig.client.conversations.append("shared-id", [reply], remember=True, **{"user_id": "ann"} | scope)
    rig.work()
    for word, scope in places.items():
        assert recalled(rig, "What does the music shop sell?", **scope) == [
            f"- 2026-03-01 Assistant: The music shop sells {word}."
        ]


def test_a_message_that_was_not_remembered_takes_its_conversations_scope(rig):
    rig.client.groups.put("work", topics=[topic("Notes", by=["tenant"])])
    tenant = {"group": "work", "properties": {"tenant": "a"}}
    chat(rig, "scoped", "2025-05-04", "Hello.", **tenant)
    rig.client.conversations.append("scoped", [said("The shop sells flutes.")], user_id="ann")
    chat(rig, "plain", "2025-05-04", "The shop sells harps.", remember=False)
    for scope, word in ((tenant, "flutes"), ({}, "harps")):
        assert [line.split()[-1] for line in recalled(rig, "What does the shop sell?", **scope)] == [f"{word}."]


def test_filters_leave_out_excerpts_and_as_of_leaves_out_later_ones(rig):
    chat(rig, "a", "2025-01-01", "My bees swarmed.", remember=False)
    chat(rig, "b", "2025-06-01", "My bees are back.", remember=False)
    put(rig.client, "Keeps bees.", tags=["hobby"])
    put(rig.client, "Secret about bees.", pinned=True)
    assert recalled(rig, "my bees", where={"tags": ["hobby"]}) == ["- 2026-03-01 Keeps bees."]
    assert (
        len(recalled(rig, "my bees", topics=["UserKnowledge"]))
        == len(recalled(rig, "my bees", past_conversations=False))
        == 2
    )
    assert recalled(rig, "my bees", as_of=day("2025-03-01")) == ["- 2025-01-01 My bees swarmed."]


def test_a_shared_memory_does_not_name_its_speaker_and_userless_chats_stay_apart(rig):
    rig.client.groups.put("team", topics=[topic("Lessons", user=False)])
    messages = [said("Our deploys fail on Fridays.", name="Kit"), said("Our deploys need two reviews.", name="Lou")]
    rig.client.conversations.append("c", messages, user_id="ann", group="team", remember=True)
    rig.client.conversations.append("guest", [said("My deploys are secret.")])
    rig.work()
    for user_id in ("bob", None):
        lines = recalled(rig, "our deploys", user_id=user_id, group="team")
        assert lines == [f"- 2026-03-01 {each['content']}" for each in messages]


def retire(rig, how, memory):
    client, user = rig.client, {"user_id": "ann"}
    if how == "deleted":
        client.memories.delete(memory.id, **user)
    elif how in ("edited", "archived"):
        client.memories.update(
            memory.id, **user, **{"content": "I live in Porto."} if how == "edited" else {"archived": True}
        )
    else:
        client.memories.update(memory.id, expires_at=rig.now + timedelta(seconds=1), **user)
        rig.work(after_seconds=2 if how == "expired" else 3600)


@pytest.mark.parametrize("how", ["deleted", "edited", "archived", "expired", "swept"])
def test_a_memory_that_is_no_longer_current_does_not_come_back_through_the_log(rig, how):
    chat(rig, "a", "2025-05-04", "I live in Lisbon. I play the oboe.", "Lisbon is a lovely city to call home!")
    chat(rig, "b", "2025-05-05", "Any tips?", "Since you live in Lisbon, take the tram.")
    assert "Lisbon" in str(recalled(rig, WHERE))
    retire(rig, how, rig.client.memories.search("Lisbon", user_id="ann")[0])
    everything = str(recalled(rig, WHERE, min_similarity=0))
    assert "Lisbon" not in everything and "oboe" in everything and ("Porto" in everything) == (how == "edited")
    rig.now += timedelta(days=1)
    chat(rig, "c", rig.now.isoformat(), "I live in Lisbon again.", remember=False)
    assert "I live in Lisbon again." in str(recalled(rig, WHERE))


def test_a_replaced_put_and_an_unlinked_memory_withhold_the_messages_that_say_them(rig):
    chat(rig, "a", "2025-05-04", "I live in Paris.", "Nice.", "I drive a red Saab.", remember=False)
    put(rig.client, "User lives in Paris.", key="city")
    put(rig.client, "User lives in Berlin.", key="city")
    rig.client.memories.add("I drive a red Saab.", user_id="ann")
    rig.work()
    rig.client.memories.delete(rig.client.memories.search("Saab", user_id="ann")[0].id, user_id="ann")
    text = str(recalled(rig, WHERE, min_similarity=0))
    assert "Berlin" in text and "Paris" not in text and "Saab" not in text


def test_a_models_memory_stands_for_its_message_and_what_it_supersedes_is_gone():
    model = ScriptedModel().extracts("Lives in Paris.")
    model.extracts("Lives in Berlin.").decides("supersede", "Lives in Paris.")
    with MockServer(model=model, now=day("2026-03-01")) as server, Memorist() as client:
        for text in ("Home is the French capital.", "We finally made the move to Berlin!"):
            client.conversations.append(text, [said(text)], user_id="ann", remember=True)
            server.finish_runs()
        assert client.recall(WHERE, user_id="ann").text.splitlines()[1:] == ["- 2026-03-01 Lives in Berlin."]


def test_a_reworded_memory_is_found_by_a_word_that_its_message_lacks():
    model = ScriptedModel().extracts("The accountant is Mirela Voss.")
    with MockServer(model=model, embedder="none") as server, Memorist() as client:
        client.conversations.append("a", [said("Yes, she does my books.")], user_id="ann", remember=True)
        server.finish_runs()
        assert "The accountant is Mirela Voss." in client.recall("Mirela", user_id="ann").text


def test_one_users_deletion_does_not_touch_anothers_excerpts(rig):
    chat(rig, "a", "2025-05-04", "I live in Lisbon.")
    chat(rig, "a", "2025-05-04", "I live in Lisbon.", user_id="bob", remember=False)
    retire(rig, "deleted", rig.client.memories.search("Lisbon", user_id="ann")[0])
    assert (recalled(rig, WHERE), recalled(rig, WHERE, user_id="bob")) == ([], ["- 2025-05-04 I live in Lisbon."])


@pytest.mark.parametrize("narrowed", [{}, {"conversation_id": "a"}, {"conversation_id": "a", "message_id": "m"}])
def test_erasure_takes_the_speakers_name_and_the_retraction(rig, narrowed):
    message = said("I live in Lisbon. I play the oboe.", id="m", name="Zebulon")
    rig.client.conversations.append("a", [message], user_id="ann", remember=True)
    rig.work()
    retire(rig, "deleted", rig.client.memories.search("Lisbon", user_id="ann")[0])
    assert recalled(rig, "Lisbon") == []
    rig.client.erase(user_id="ann", **narrowed)
    assert b"Zebulon" not in file_bytes(rig.path)
    rig.client.conversations.append("a", [message], user_id="ann")
    assert "Lisbon" in str(recalled(rig, WHERE))


def test_an_index_too_large_for_the_cache_recalls_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr("memorist.storage.queries.searchable.PIECE_ROWS", 2)
    with Rig(tmp_path / "db") as cached, Rig(tmp_path / "db", cache_bytes=0) as scanning:
        for city in ("Lisbon", "Oslo", "Quito", "Hanoi"):
            chat(cached, city, "2025-05-04", f"I lived in {city}.", f"Was {city} a good city to live in?", "Yes")
            recalled(cached, WHERE)
        retire(cached, "deleted", cached.client.memories.search("I lived in Oslo.", user_id="ann")[0])
        lines = recalled(cached, WHERE)
        assert lines == recalled(scanning, WHERE) and "Quito" in str(lines) and "I lived in Oslo" not in str(lines)


def test_a_conversation_that_was_added_to_another_group_is_quoted_only_there(rig):
    rig.client.groups.put("health", topics=[topic("Notes")])
    turn = [said("I am treated for depression."), {"role": "assistant", "content": "Exercise can ease depression."}]
    rig.client.conversations.append("c", turn, user_id="ann")
    rig.client.memories.add(turn, user_id="ann", conversation_id="c", group="health")
    rig.work()
    asked = "What did you say about my depression?"
    assert recalled(rig, asked) == [] and len(recalled(rig, asked, group="health")) == 2


def test_a_topic_that_is_kept_per_conversation_keeps_other_conversations_out(rig):
    rig.client.groups.put("mixed", topics=[topic("Food", "Food."), topic("Cars", "Cars.", by=["conversation_id"])])
    chat(rig, "1", "2025-05-04", "I like red cars.", group="mixed")
    assert recalled(rig, "my cars", group="mixed", conversation_id="2") == []
    assert recalled(rig, "my cars", group="mixed") == ["- 2025-05-04 I like red cars."]


def test_a_retraction_withholds_only_what_repeats_it(rig):
    rig.client.groups.put("team", topics=[topic("Places", user=False)])
    kept = ["My invoice for the Berlin office is 4400 euro.", "My order 5521 is damaged, and the case is still open."]
    kept += ["My sister Ana is vegetarian, and her birthday is on 3 March."]
    for text in kept:
        chat(rig, text, "2025-05-04", text, remember=False)
    chat(rig, "knife", "2025-05-04", "I'm vegetarian. Which knife should I buy?", "Buy a nakiri knife.")
    burst = [said("I live in Paris."), said("any tips?"), {"role": "assistant", "content": "In Paris, try the Louvre."}]
    rig.client.conversations.append("paris", burst, user_id="ann", remember=True)
    rig.work()
    for memory in list(rig.client.memories.iterate(user_id="ann")):
        rig.client.memories.delete(memory.id, user_id="ann")
    rig.client.memories.delete(put(rig.client, "Berlin office", user_id=None, group="team").id, group="team")
    for state in ("open", "closed"):
        put(rig.client, state, key="state")
    text = str(recalled(rig, "Tell me everything", min_similarity=0))
    assert all(each in text for each in [*kept, "nakiri"]) and "Paris" not in text and "I'm vegetarian" not in text


def test_a_models_event_time_is_shown():
    model = ScriptedModel().extracts("Ran a marathon.", event_time="2019-04-01")
    with MockServer(model=model, now=day("2026-03-01")) as server, Memorist() as client:
        client.conversations.append("c", [said("I ran a marathon in April 2019.")], user_id="ann", remember=True)
        server.finish_runs()
        lines = client.recall("When was my marathon?", user_id="ann").text.splitlines()[1:]
    assert lines == ["- 2026-03-01 Ran a marathon. (event date: 2019-04-01)"]
