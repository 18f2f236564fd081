import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import extraction
from memorist.pipeline.chunking import Utterance
from memorist.pipeline.rules.classifier import Classifier
from memorist.pipeline.rules.replies import statements_of
from memorist.pipeline.rules.wording import Wording
from tests.support.extraction import find_statements
from tests.support.helpers import contents, said
from training.train import embed

CLASSIFIER = Classifier(embed)
either_judge = pytest.mark.parametrize("judge", [CLASSIFIER, Wording()], ids=["classifier", "wording"])


def reply(text, *earlier, judge=CLASSIFIER):
    before = [each if isinstance(each, Utterance) else Utterance(each, "assistant") for each in earlier]
    return [statement.text for statement in statements_of(Utterance(text), before, judge)]


def test_messages_that_were_not_trained_on_meet_the_targets(client):
    verdicts = [each for _, _, each in extraction.score_messy(client, extraction.MESSAGES)]
    for measure, target in [("facts kept", 0.9), ("non-facts dropped", 0.8)]:
        results = [each[measure] for each in verdicts if measure in each]
        assert sum(results) / len(results) >= target, measure


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wow, Jolene! That looks wonderful.", []),
        ("do you ship to iceland", []),
        ("ok so i moved to tartu in may can you update my address", ["i moved to tartu in may"]),
        ("can you recommend a pram for my 2 month old twins?", ["can you recommend a pram for my 2 month old twins?"]),
        ("Hola, buenas tardes. Soy alérgico al polen. Muchas gracias.", ["Soy alérgico al polen."]),
        ("こんにちは。猫を二匹飼っています。よろしくお願いします。", ["猫を二匹飼っています。"]),
        ("Do you think I'm too old for this?", []),
        ("here's my key [redacted API key] it gives a 401", []),
    ],
)
def test_the_classifier_keeps_facts_and_drops_the_rest(text, expected):
    assert find_statements(text, CLASSIFIER) == expected


@either_judge
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I use Debian.\n```\nI = 1.\n\nMy cat = 2\n```\nI live in Cork.", ["I use Debian.", "I live in Cork."]),
        ("My config is:\n```\nname = 'unclosed'", []),
        ("I run nginx.\n2026-01-05 12:00:01 ERROR upstream timed out\nKeyError: 'id'", ["I run nginx."]),
        ("> I own a vineyard\nI rent a flat.", ["I rent a flat."]),
        ("From: Al <al@example.com>\nSubject: Hi\n\nI am retiring.\nBest,\nAl\n\nI rent a flat.", ["I rent a flat."]),
        ("Translate this: I am a pilot. I live in Nice.", []),
        ('Proofread this: "I was born in Kyiv and I cook." I teach English.', ["I teach English."]),
        ("Pretend I'm a doctor. I have a patient. In reality I'm a student.", ["In reality I'm a student."]),
        ("Suppose I take the job. I have two kids.", ["I have two kids."]),
        ("If I were you I'd go, I lived there for years.", ["I lived there for years."]),
        ("My password is [redacted password]. I live in Ghent.", ["I live in Ghent."]),
        ("my card is [redacted card number] exp 09/28 cvv [redacted security code]", []),
        ("I'm a vet, I have two kids and my wife is deaf.", ["I'm a vet", "I have two kids", "my wife is deaf."]),
    ],
)
def test_only_the_speakers_own_real_words_are_kept(text, expected, judge):
    assert find_statements(text, judge) == expected


@either_judge
@pytest.mark.parametrize(
    "text",
    [
        "I got this from my aunt: a silver locket.",
        "I translate contracts for a living: mostly German ones.",
        "Roleplay games are my main hobby.",
        "I like cats (a lot);",
        "I live in Oslo and my password is [redacted password].",
        "I have a dog, I walk it daily and my son feeds it.",
        "Have you heard of Hades? I've put 200 hours into it.",
    ],
)
def test_what_only_looks_like_pasted_text_or_a_list_is_kept_whole(text, judge):
    assert find_statements(text, judge) == [text]


@either_judge
@pytest.mark.parametrize(
    ("before", "text", "quoted", "answer"),
    [
        ("Noted. Are you allergic to shellfish?", "Yes", "Are you allergic to shellfish?", "Yes"),
        ("What's your shoe size? I can check the stock.", "42", "What's your shoe size?", "42"),
        ("Do you have kids?", "Thanks! Yes. Two boys.", "Do you have kids?", "Yes. Two boys."),
        ("do u have pets", "two cats, what about you?", "do u have pets", "two cats"),
        ("Which plan do you want?\n1. Basic\n2. Pro", "2", "Which plan do you want? 1. Basic 2. Pro", "2"),
        ("I see you ordered the oak desk.", "it has a cracked leg", "I see you ordered the oak desk.", None),
        ("Sorry about your dog Bo. How is he?", "he's on insulin now", "Sorry about your dog Bo. How is he?", None),
    ],
)
def test_a_reply_is_kept_with_what_it_depends_on(before, text, quoted, answer, judge):
    assert reply(text, before, judge=judge) == [f'In reply to "{quoted}": {answer or text}']


@either_judge
@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        ("Is there anything else I can help with?", "no", []),
        ("Where do you live?", "hold on", []),
        ("Where do you live?", "why do you ask?", []),
        ("Where do you live?", "I live in Lyon.", ["I live in Lyon."]),
        ("What's your password?", "[redacted password]", []),
        ("I have booked the room.", "It's been a long week at the clinic.", ["It's been a long week at the clinic."]),
    ],
)
def test_other_replies_quote_nothing(before, text, expected, judge):
    assert reply(text, before, judge=judge) == expected


@either_judge
@pytest.mark.parametrize(
    ("quoting", "fact"),
    [
        ('My doctor wrote: "avoid gluten".', "I have coeliac disease."),
        ('My boss wrote: "you\'re fired".', "So I'm unemployed now."),
        ("My landlord texted me: “I'm selling.”", "I have to move by June."),
        ("My sister wrote: 'I'm in Peru'.", "I live in Cork."),
        ('Translate this: "I fly".', "I teach English."),
    ],
)
def test_a_fact_after_a_closed_quotation_is_kept(quoting, fact, judge):
    *before, last = find_statements(f"{quoting} {fact}", judge)
    assert last == fact and before in ([], [quoting])


def test_a_story_that_opens_with_a_quotation_is_dropped_whole():
    assert find_statements('Proofread this: "Run," he said. I am a pilot.') == []


@either_judge
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hey Joanna, what's been up since we last chatted? How's it going?", []),
        ("Hey Sam, what's new since we spoke?", []),
        ("How have you been since I last saw you?", []),
        ("What has changed since I moved to Leeds?", ["I moved to Leeds"]),
        ("Hey Jo, guess what I did? Dyed my hair last week - come see!", ["Dyed my hair last week - come see!"]),
    ],
)
def test_a_greeting_leaves_no_scrap(text, expected, judge):
    assert reply(text, "What have you been up to?", judge=judge) == expected


@either_judge
@pytest.mark.parametrize("yes", ["For sure!", "Oh yeah, definitely.", "I do!"])
def test_a_bare_yes_is_kept_with_the_sentence_that_gives_the_answer(yes, judge):
    text = f"{yes} Dune and Emma are the two novels that I read again every single winter."
    question = "Do you have any favorite books?"
    assert reply(text, question, judge=judge) == [f'In reply to "{question}": {text}']


def test_a_burst_of_messages_is_read_together():
    asked = [Utterance("do u have siblings", name="Bo"), Utterance("im an only child", name="Bo")]
    assert reply("two sisters", *asked, Utterance("haha")) == ['In reply to "do u have siblings": two sisters']
    assert reply("yes", asked[0], Utterance("two sisters")) == []
    assert reply("she lives in lyon", Utterance("my sister is visiting")) == [
        "my sister is visiting … she lives in lyon"
    ]


@pytest.mark.parametrize(
    ("question", "burst", "answer"),
    [
        ("Are you allergic to shellfish?", ["hmm", "my brother is", "but me no"], "my brother is … but me no"),
        ("Do you smoke?", ["my wife does", "no"], "my wife does … no"),
        (
            "What do you do for work?",
            ["nurse", "night shifts", "in Leeds", "thanks"],
            "nurse … night shifts … in Leeds",
        ),
        ("Where do you live?", ["let me think", "Ghent", "book me a taxi", "what time is it?"], "Ghent"),
    ],
)
def test_an_answer_in_several_messages_is_one_memory(client, question, burst, answer):
    chat = [{"role": "assistant", "content": question}, *map(said, burst)]
    assert extraction.extracted(client, chat) == [f'In reply to "{question}": {answer}']


def test_a_forward_is_dropped_to_its_end_though_it_spans_pieces(client):
    letter = "".join(f"I own {number} goats in Peru. " for number in range(700))
    found = extraction.extracted(client, [said(f"I rent a flat.\nFrom: al@example.com\nSubject: Goats\n\n{letter}")])
    assert found == ["I rent a flat."]


def test_each_string_is_read_by_itself(client):
    assert extraction.extracted(client, ["Are you allergic to shellfish?", "Yes"]) == []


def test_a_kept_sentence_is_embedded_once(rig, monkeypatch):
    embedded, embed_all = [], rig.embedder.embed
    monkeypatch.setattr(rig.embedder, "embed", lambda texts: embedded.extend(texts) or embed_all(texts))
    rig.client.memories.add([said("Hi! I keep bees. What time is it?")], user_id="ann")
    rig.work()
    assert embedded == contents(rig.client.memories.iterate(user_id="ann")) == ["I keep bees."]


def test_the_vectors_of_another_embedder_are_not_classified(rig):
    rig.embedder.name, rig.embedder.meanwhile = "another", lambda: pytest.fail("A sentence was embedded")
    assert extraction.extracted(rig.client, [said("Sounds like you had a lovely time!")]) == []


@pytest.mark.parametrize("judge", [CLASSIFIER, Classifier(None)], ids=["built-in embedder", "another"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Buenos días. Vivo en Lima. ¿Qué tiempo hace?", ["Vivo en Lima."]),
        ("Soy vegana, ¿qué puedo cenar?", ["Soy vegana"]),
        ("Trabajo con la Dra. Ruiz. Muchas gracias.", ["Trabajo con la Dra. Ruiz."]),
        ("Vielen Dank! Am 3. Mai ziehe ich nach Köln. Was kostet das?", ["Am 3. Mai ziehe ich nach Köln."]),
        ("Ich wohne im 4. Stock. Ich mag z. B. Jazz.", ["Ich wohne im 4. Stock.", "Ich mag z. B. Jazz."]),
        ("I am 30. April is my busiest month.", ["I am 30.", "April is my busiest month."]),
        ("你好！我住在北京。明天会下雨吗？非常感谢。", ["我住在北京。"]),
        ("我是素食者，晚饭吃什么好？", ["我是素食者"]),
        ("こんばんは。東京に住んでいます。駅はどこですか。", ["東京に住んでいます。"]),
    ],
)
def test_other_languages_keep_statements_and_lose_questions_and_pleasantries(text, expected, judge):
    assert find_statements(text, judge) == expected


@pytest.mark.parametrize(
    "question", ["¿Quién es mi casero?", "我的房租交给谁？", "私が使っている薬は？", "弟は元気ですか。"]
)
def test_with_another_embedder_a_question_about_the_speaker_is_no_fact(question):
    assert find_statements(question, Classifier(None)) == []


PIECES = [
    "I am",
    " she ",
    "it",
    "?",
    ". ",
    "\n",
    ", ",
    "```",
    '"',
    "> ",
    "can you ",
    "yes",
    "[redacted PIN]",
    ": ",
    "，",
]


@settings(deadline=None)
@given(*[st.text() | st.lists(st.sampled_from(PIECES)).map("".join)] * 2)
def test_a_memory_ends_in_the_speakers_exact_words(before, text):
    for statement in statements_of(Utterance(text), [Utterance(before, "assistant")], Wording()):
        own = statement.text if len(statement.utterances) == 1 else statement.text.rpartition('": ')[2]
        assert statement.text.strip() and own in text
