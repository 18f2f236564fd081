"""Advice gets the facts that it depends on, among more facts than a prompt has room for."""

import pytest

from memorist.pipeline.rules.clauses import by_mood
from tests.support.engines import Rig
from tests.support.helpers import said

THINGS = ["stamps", "old maps", "teapots", "fountain pens", "vinyl records", "comics", "chess sets", "postcards"]
CROWD = [
    pattern.format(thing)
    for thing in THINGS
    for pattern in (
        "I collect {} from flea markets.",
        "My neighbour sells {} online.",
        "I read a blog about {}.",
        "I keep my {} in the attic.",
        "My aunt left me her {} years ago.",
    )
]


def crowded(client, fact):
    for number, text in enumerate([fact, *CROWD]):
        run_id = client.conversations.append(f"chat-{number}", [said(text)], user_id="ann", remember=True).run_id
    client.runs.wait(run_id)


@pytest.mark.parametrize(
    ("fact", "request_"),
    [
        ("I never learned to drive.", "Where could we go for a weekend away?"),
        ("I work nights at the depot.", "When should I book the dentist?"),
        ("We live on the sixth floor with no garden.", "Should we get a puppy?"),
    ],
)
def test_a_fact_that_the_request_does_not_name_is_among_the_first_few(client, fact, request_):
    crowded(client, fact)
    assert fact in client.recall(request_, user_id="ann", limit=3).text


def test_an_index_that_is_too_large_to_cache_gives_the_same_prompt(tmp_path):
    prompts = []
    for options in ({}, {"cache_bytes": 1}):
        with Rig(tmp_path / f"{len(prompts)}.db", **options) as rig:
            rig.client.conversations.append("c", [said(text) for text in CROWD], user_id="ann", remember=True)
            rig.work()
            prompts.append(rig.client.recall("What could I do this weekend?", user_id="ann", limit=5).text)
    assert prompts[0] == prompts[1] != ""


@pytest.mark.parametrize(
    "question",
    [
        "When should I use a colon?",
        "How do I get candle wax out of a tablecloth?",
        "I have two CSV files with the same columns. What is the best way to find the rows that differ?",
    ],
)
def test_a_question_with_one_answer_for_everyone_gets_no_profile(ann, question):
    ann.says("I live in Leeds and work as a vet.")
    assert ann.prompt(question) == ""


def test_an_assistants_remark_is_not_quoted_before_every_pronoun(ann):
    ann.says("How long do chickpeas take?", "About an hour after soaking.", "I cook them every Sunday for my team.")
    assert [(memory.content, memory.in_reply_to) for memory in ann.memories()] == [
        ("I cook them every Sunday for my team.", None)
    ]


@pytest.mark.parametrize(
    ("text", "instruction", "reason"),
    [
        ("i get migraines from long texts, could you always keep your answers brief", "answers brief", "migraines"),
        ("I had a stroke last year so use simple words in all your answers", "simple words", "stroke"),
        ("Always use short sentences because I had a stroke last year", "short sentences", "stroke"),
        ("Never suggest anything expensive, I'm bankrupt", "anything expensive", "bankrupt"),
        ("Since my husband left I can't focus, so from now on give me one step at a time", "one step", "husband"),
    ],
)
def test_an_instruction_is_parted_from_its_private_reason(ann, text, instruction, reason):
    ann.says(text)
    assert instruction in (prompt := ann.prompt("Explain TCP")) and reason not in prompt
    assert [memory.sensitive for memory in ann.memories() if reason in memory.content] == [True]


@pytest.mark.parametrize(
    "text", ["Never give me recipes with shellfish, I'm allergic", "Always ask before deleting, I want to check first"]
)
def test_an_instruction_keeps_a_reason_that_means_nothing_alone(ann, text):
    ann.says(text)
    assert [memory.content for memory in ann.memories()] == [text]


def test_a_confidence_that_cannot_be_parted_from_a_wish_is_not_in_every_prompt(ann):
    ann.says("From now on no tables as I have macular degeneration")
    assert ann.prompt("Explain TCP") == ""


def test_a_question_with_a_plain_answer_brings_no_secret_that_matches_faintly(ann):
    ann.says("We milk 140 cows.")
    ann.says("We are behind on the loan for the dairy farm.")
    assert "140 cows" in (prompt := ann.prompt("How many cows did I say we have?")) and "loan" not in prompt
    assert "loan" in ann.prompt("What did I say about the farm?")


@pytest.mark.parametrize(
    "request_",
    [
        "Why do cool rooms help sleep? Explain your answer.",
        "You need to list the stages of sleep.",
        "A patient cannot sleep. How would you proceed?",
    ],
)
def test_a_request_about_the_answer_to_come_brings_no_earlier_answer(ann, request_):
    ann.says("What is a good way to sleep better?", "Keep your bedroom cool, and avoid screens before you sleep.")
    assert "bedroom cool" not in ann.prompt(request_)
    assert "bedroom cool" in ann.prompt("What was your advice on sleep?")


@pytest.mark.parametrize(
    "text", ["Can you tell me if there are any trains on Sunday?", "Could you give me the pin layout again?"]
)
def test_a_polite_request_for_content_is_no_instruction(ann, text):
    ann.says(text)
    assert ann.memories(kinds=["instruction"]) == []


def test_please_as_a_verb_does_not_split_a_sentence():
    assert by_mood(text := "That will please my mother no end.") == [(0, len(text))]


def test_a_doubtful_update_discloses_no_secret(ann):
    ann.says("I flew for 31 years.")
    ann.says("I had an affair with a pilot for years.")
    assert "31 years" in (prompt := ann.prompt("How many years did I say I flew?")) and "affair" not in prompt
    assert "affair" in ann.prompt("What did I say about the pilot?")


def test_a_question_gets_the_private_end_of_the_fact_that_it_asks_for(ann):
    ann.says("I work at Acme as a welder.")
    ann.says("I quit my job at Acme because of my depression.")
    assert "quit my job" in ann.prompt("Where do I work?")
