"""The classifiers' examples. All are model-written and model-labelled.

Each folder of text files is a task, each file in it a label, and each line an example. `statements` and `requests` have
tables, whose columns label each line for several tasks, and `chats` has whole users.
`other-languages` has more sentences, for the classifier that reads no embedding and so has only their words to go by.
"""

import random
import re
from pathlib import Path
from typing import NamedTuple

from memorist.pipeline.rules import classifier
from memorist.pipeline.rules.wording import may_correct
from memorist.text.subjects import SENSITIVE
from training import chats

FOLDER = Path(__file__).parent
WEIGHTS = Path(classifier.__file__).with_name(classifier.WEIGHTS_FILE)
SURFACE_WEIGHTS = WEIGHTS.with_name(classifier.SURFACE_WEIGHTS_FILE)

# People put these around any kind of sentence, so they must not decide its label.
OPENERS = [
    "lol ",
    "ok so ",
    "yeah ",
    "haha ",
    "oh ",
    "hey ",
    "btw ",
    "Well, ",
    "Wow, ",
    "Thanks, ",
    "Oh, and ",
    "Also, ",
]
NOISE = {"chatter", "material", "question", "request"}
CLOSERS = [" lol", " haha", " tho", " btw", " :)", "!", ", Sam!", ", thanks."]


class Example(NamedTuple):
    text: str
    label: str
    """Or several, with `|` between them, if any of them may be right."""
    is_from_chat: bool = False


def table(folder):
    lines = (line for path in sorted((FOLDER / folder).glob("*.tsv")) for line in path.read_text("utf-8").splitlines())
    return [line.split("\t") for line in lines if line]


def examples_of(task, weights=WEIGHTS):
    written = [Example(*pair) for pair in _written(task, weights)]
    return written + [Example(*pair, is_from_chat=True) for pair in dict.fromkeys(_from_chats(task))]


def _written(task, weights):
    statements, requests = table("statements"), table("requests")
    told = [row for row in statements if row[2] != "correction"]
    from_tables = {
        "kinds": [(text, kind) for kind, _, _, text in told],
        "subjects": [(row[-1], row[1]) for row in told + requests if row[0] != "followup" and row[1] != "-"],
        "privacy": [(text, privacy_of(subject)) for kind, subject, _, text in told if kind != "instruction"],
        "changes": [(text, change) for _, _, change, text in statements],
        "instructions": [(text, "other") for _, _, text in requests],
        "needs": [(text, need) for need, _, text in requests],
        "sentences": [(text, "instruction" if kind == "instruction" else "fact") for kind, _, _, text in told],
    }
    paths = sorted((FOLDER / task).glob("*.txt"))
    if (task, weights) == ("sentences", SURFACE_WEIGHTS):
        paths += sorted((FOLDER / "other-languages").glob("*.txt"))
    lines = [(line, path.stem) for path in paths for line in path.read_text("utf-8").splitlines() if line]
    if task in ("kinds", "instructions"):
        sentences = _written("sentences", WEIGHTS if task == "kinds" else weights)
        if task == "kinds":
            lines += [(text, label) for text, label in sentences if label == "instruction"]
        else:
            lines += [(text, "standing" if label == "instruction" else "other") for text, label in sentences]
    return list(dict.fromkeys([*lines, *from_tables.get(task, [])]))


def privacy_of(subject, is_private=False):
    return "private" if is_private or subject in SENSITIVE else "ordinary"


def _from_chats(task):
    for user in chats.users():
        for text, marks in chats.sentences_of(user):
            kinds = {mark.kind for mark in marks}
            labels = {
                "sentences": {"instruction"} & kinds or ({"fact", "aside"} if marks else NOISE),
                "instructions": {"standing" if "instruction" in kinds else "other"},
                "kinds": kinds,
                "changes": {"-"} if may_correct(text) and not marks else None,
                "privacy": {max(privacy_of(mark.subject, mark.is_private) for mark in marks)} if marks else None,
                "subjects": {mark.subject for mark in marks},
            }
            if labels.get(task):
                yield text, "|".join(sorted(labels[task]))
        if task in ("needs", "subjects"):
            yield from ((one.text, one.need if task == "needs" else one.subject) for one in user.requests)


def variants(example):
    """Return a sentence as written, as it is typed in a chat, and with a filler word or a typo."""
    text = example.text
    if example.is_from_chat:
        return [text]
    chance = random.Random(text)
    bare = re.sub(r"[.,!?'’¿¡。！？،؟।]", "", text).lower().strip() or text
    if not text.isascii():
        return [text, bare]
    at = chance.randrange(len(bare))
    misspelt = bare[:at] + bare[at + 1 :] if len(bare) > 15 else bare
    closed = text if text.endswith("?") else text.rstrip(".!") + chance.choice(CLOSERS)
    return [text, misspelt, chance.choice([chance.choice(OPENERS) + text, closed])]
