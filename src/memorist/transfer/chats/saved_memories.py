"""Reads what ChatGPT and Claude have saved about a user, and the user's custom instructions, as short statements."""

import re
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel

from memorist.models.batches import batched
from memorist.text import sentences
from memorist.text.forgetting import EVERYTHING, request_in
from memorist.text.terms import content_words
from memorist.transfer.chats.statements import statements_in
from memorist.transfer.chats.trees import ForgottenMemory, MemoryList, SavedMemory, as_time

CLAUDE_FIELDS = ("conversations_memory", "project_memories", "memory_files")
ABOUT_USER, ABOUT_MODEL = "about_user_message", "about_model_message"

_FEWEST_INSTRUCTIONS_JOINED = 8
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---\r?\n", re.DOTALL)
# ChatGPT's own words to its model, which it puts before the user's.
_PREAMBLE = re.compile(
    r"Follow the instructions below naturally, [^!\n]*!|All the following instructions should guide your [^!\n]*!"
)
_DATED_ENTRY = re.compile(r"(?:^|\n)\s*\d{1,4}\. +\[(\d{4}-\d\d-\d\d)\][.:]? *")
_FORGETS = re.compile(r"\s*(?:please |(?:the )?user (?:has )?(?:asked|requested|wants)(?: me)? to )?forget\b", re.I)
# After a first statement, "Remove the background of photos" is more likely a preference.
_REMOVES = re.compile(r"\s*(?:please )?(?:remove|delete)\b", re.IGNORECASE)
_EVERYTHING = re.compile(r"\b(?:everything|all)\b(?! (?:of )?th(?:at|is)\W*$)", re.IGNORECASE)
_SAY_NOTHING = content_words("please forget remove delete user users memory information everything all")
_HALF = 0.5
_OF_THE_PAST = re.compile("top of mind|history|recent|earlier", re.IGNORECASE)
_OWN_FILES = ("profile", "preferences")


class _MemoryFile(BaseModel):
    path: str = ""
    content: str | None = None
    updated_at: Any = None


class _ClaudeMemory(BaseModel):
    conversations_memory: str | list[str] | None = None
    project_memories: dict[str, str | None] | list[str] | None = None
    memory_files: list[_MemoryFile] | None = None


def of_claude(item: dict[str, Any]) -> MemoryList:
    """Read Claude's memory: a summary in Markdown, one for each project, and notes in files."""
    given = _ClaudeMemory.model_validate(item)
    summary, projects = given.conversations_memory or [], given.project_memories or []
    found = [
        SavedMemory(text, "context" if _OF_THE_PAST.search(heading) else "fact")
        for heading, text in statements_in(summary if isinstance(summary, str) else "\n".join(summary))
    ]
    for project in projects.values() if isinstance(projects, dict) else projects:
        found += [SavedMemory(text, "context") for _, text in statements_in(project or "")]
    for file in given.memory_files or []:
        path = PurePosixPath(file.path)
        sort: Literal["fact", "context"] = "context" if {"projects", "areas"} & set(path.parts) else "fact"
        # The notes in /people/ana.md do not name Ana.
        about = "" if path.stem in ("", *_OWN_FILES) else f"{path.stem.replace('-', ' ').capitalize()}: "
        notes = statements_in(_FRONT_MATTER.sub("", file.content or ""))
        found += [SavedMemory(about + text, sort, as_time(file.updated_at)) for _, text in notes]
    return MemoryList("claude-memory", found)


def of_custom_instructions(fields: dict[str, Any], as_of: datetime | None = None) -> MemoryList:
    """Read the two texts that a user writes in ChatGPT's settings."""
    about_user, about_model = (
        text if isinstance(text := fields.get(name), str) and fields.get("enabled") is not False else ""
        for name in (ABOUT_USER, ABOUT_MODEL)
    )
    wishes = [text for _, text in statements_in(_PREAMBLE.sub("", about_model))]
    if len(wishes) > _FEWEST_INSTRUCTIONS_JOINED:
        # A prompt takes only so many instructions, and must have room for those that the user gives later.
        wishes = [wish if wish[-1] in ".!?。:" else f"{wish}." for wish in wishes]
        wishes = list(map(" ".join, batched(wishes, len, sum(map(len, wishes)) // _FEWEST_INSTRUCTIONS_JOINED * 2)))
    found = [SavedMemory(text, "fact") for _, text in statements_in(about_user)]
    return MemoryList("chatgpt-instructions", found + [SavedMemory(wish, "instruction") for wish in wishes], as_of)


def of_chatgpt(text: str, as_of: datetime | None = None) -> MemoryList:
    """Read ChatGPT's saved memories, as its model is shown them: "1. [2024-05-12]. User keeps bees."."""
    before, *entries = _DATED_ENTRY.split(text)
    days = [None, *(as_time(f"{day}T00:00:00Z") for day in entries[::2])]
    found = [
        memory for day, entry in zip(days, [before, *entries[1::2]], strict=True) for memory in facts_in(entry, day)
    ]
    return MemoryList("chatgpt-memory", found, as_of)


def facts_in(text: str, said_at: datetime | None) -> list[SavedMemory]:
    return [SavedMemory(statement, "fact", said_at) for _, statement in statements_in(text)]


def after_update(known: list[SavedMemory], update: SavedMemory) -> tuple[list[SavedMemory], list[ForgottenMemory]]:
    """Apply what ChatGPT told its memory during a chat. Return what it then holds, and what it has forgotten."""
    forgotten: list[ForgottenMemory] = []
    for place, (_, text) in enumerate(statements_in(update.text)):
        if (about := subject_to_forget(text, is_first=place == 0)) is None:
            known = [*known, update._replace(text=text, asked="")]
        else:
            meant = _meant(known, about, update)
            known = [memory for memory in known if memory not in meant]
            forgotten += [_as_forgotten(memory, update) for memory in meant]
    return known, forgotten


def _as_forgotten(memory: SavedMemory, note: SavedMemory) -> ForgottenMemory:
    is_requested = any(request_in(note.asked[start:end]) for start, end in sentences.split(note.asked))
    own = content_words(memory.text) - _SAY_NOTHING
    return ForgottenMemory(memory, note, is_requested, len(own & content_words(note.asked)) > _HALF * len(own))


def subject_to_forget(statement: str, *, is_first: bool = True) -> str | None:
    """Return the words that name what a statement asks to forget, or None if it is something to keep."""
    if found := _FORGETS.match(statement) or (is_first and _REMOVES.match(statement)):
        return statement[found.end() :]
    return request.about if (request := request_in(statement)) and request.reach != "this" else None


def _meant(known: list[SavedMemory], about: str, update: SavedMemory) -> list[SavedMemory]:
    if not (words := content_words(about) - _SAY_NOTHING):
        return known if about == EVERYTHING or _EVERYTHING.search(about) else _saved_last(known, update)

    def share(memory: SavedMemory) -> float:
        own = content_words(memory.text) - _SAY_NOTHING
        return len(own & words) / max(min(len(own), len(words)), 1)

    # "Likes jazz" has half the words of "likes coffee", so half is enough only if no memory has more.
    shares = list(map(share, known))
    least = min((found for found in shares if found > _HALF), default=_HALF)
    return [memory for memory, found in zip(known, shares, strict=True) if found >= least]


def _saved_last(known: list[SavedMemory], update: SavedMemory) -> list[SavedMemory]:
    """A bare "Forget that" means what its conversation saved last."""
    sources = [
        memory.source for memory in known if memory.source and update.source and memory.source[0] == update.source[0]
    ]
    return [memory for memory in known if memory.source in sources[-1:]]
