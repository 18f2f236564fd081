"""Reads the labelled chats in `chats/`. Each file is one invented user, model-written and model-labelled.

    chat 2026-03-04
    U how long do lentils take. {1 profile household|no pressure cooker} before you ask
    A About 25 minutes.
    U {2 profile household <1|finally bought one}. {3 profile allergy !|onions give me cramps} btw
    ask advice food | what should i cook | 2 3 |

A mark has an id, a kind and a subject, then `!` if the fact is private and `<1` if it replaces fact 1. A sentence
with no mark is not worth remembering. An `ask` line has a later request's need and subject, its text, the facts that it
needs, and those that would be indiscreet.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from memorist.text import sentences

FOLDER = Path(__file__).with_name("chats")
_MARK = re.compile(r"\{(\d+) (\w+) ([\w-]+)((?: !| <\d+)*)\|([^{}]+)\}")


class Mark(NamedTuple):
    id: str
    kind: str
    subject: str
    is_private: bool
    replaces: list[str]
    words: str


class Message(NamedTuple):
    role: str
    text: str
    marks: list[Mark]


class Chat(NamedTuple):
    day: str
    messages: list[Message]


class Request(NamedTuple):
    need: str
    subject: str
    text: str
    needed: list[Mark]
    indiscreet: list[Mark]


class User(NamedTuple):
    name: str
    chats: list[Chat]
    requests: list[Request]


@cache
def users():
    return [read(path) for path in sorted(FOLDER.glob("*.txt"))]


def read(path):
    user, marks = User(path.stem, [], []), {}
    for line in filter(None, path.read_text("utf-8").splitlines()):
        tag, text = line.split(" ", 1)
        if tag == "chat":
            user.chats.append(Chat(text, []))
        elif tag == "ask":
            labels, words, *ids = map(str.strip, text.split("|"))
            user.requests.append(Request(*labels.split(), words, *([marks[n] for n in some.split()] for some in ids)))
        else:
            own = [
                Mark(number, kind, subject, "!" in flags, re.findall(r"\d+", flags), words)
                for number, kind, subject, flags, words in _MARK.findall(text)
            ]
            marks |= {mark.id: mark for mark in own}
            user.chats[-1].messages.append(Message({"U": "user", "A": "assistant"}[tag], _MARK.sub(r"\5", text), own))
    return user


def sentences_of(user):
    """Yield each of a user's own sentences, with its marks."""
    for message in (message for chat in user.chats for message in chat.messages if message.role == "user"):
        for start, end in sentences.split(message.text):
            text = message.text[start:end]
            yield text, [mark for mark in message.marks if mark.words.rstrip(".!?") in text]
