"""Summaries and digests, by a language model or else word for word."""

from operator import itemgetter

from memorist.models.groups import Topic
from memorist.pipeline.chunking import CHUNK_CHARACTERS
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Draft, batched, in_order
from memorist.pipeline.llm import prompts
from memorist.search.encoding import fingerprint
from memorist.storage.queries.memories import StoredMemory
from memorist.text import sentences

SUMMARY_CHARACTERS = 2000
LINE_CHARACTERS = 500

_INSTRUCTIONS = f"""You keep an assistant's long-term memory. Write the one text that the topic describes, from \
the summary so far, if there is one, and the new items.

- Keep what will matter later, with names, numbers and dates exact. Add nothing that was not said.
- Where two things conflict, the one that was said later holds.
- Turn relative dates into calendar dates, going by the item's `said_at`.
- Write in the items' language, in at most {SUMMARY_CHARACTERS} characters."""


def summarise(context: StepContext, topic: Topic, drafts: list[Draft], current: StoredMemory | None) -> str:
    if context.dependencies.model:
        return _by_model(context, topic, drafts, current)
    lines = context.dependencies.mask(current.body.content).splitlines() if current else []
    timed = [(current.when, line) for line in lines] if current else []
    timed += [(draft.when, line) for draft in drafts for line in draft.content.splitlines()]
    return _latest_that_fit([line for _, line in sorted(timed, key=itemgetter(0))])


def _by_model(context: StepContext, topic: Topic, drafts: list[Draft], current: StoredMemory | None) -> str:
    """Fold the drafts in, as many at a time as make a fair prompt."""
    text, as_of = (current.body.content, current.when.said_at) if current else ("", drafts[0].when.said_at)
    for batch in batched(in_order(drafts), CHUNK_CHARACTERS):
        data = {
            "topic": {"name": topic.topic_name, "description": topic.description},
            "summary_so_far": {"text": text, "as_of": prompts.dated(as_of)} if text else None,
            "items": [{"said_at": prompts.dated(draft.when.said_at), "text": draft.content} for draft in batch],
        }
        text = prompts.ask_for_text(context, "summarise", _INSTRUCTIONS, data)
        as_of = max(as_of, batch[-1].when.said_at)
    return text


def _latest_that_fit(statements: list[str]) -> str:
    """Join the latest statements that fit in a summary, one on each line. A repeat counts at its latest place."""
    kept: dict[str, str] = {}
    room = SUMMARY_CHARACTERS + 1
    for line in reversed([line for statement in statements for line in _lines(statement)]):
        if fingerprint(line) in kept:
            continue
        if (room := room - len(line) - 1) < 0:
            break
        kept[fingerprint(line)] = line
    return "\n".join(reversed(kept.values()))


def _lines(statement: str) -> list[str]:
    """Split a long statement into sentences, so that a summary can drop it bit by bit."""
    is_long = len(statement) > LINE_CHARACTERS
    parts = [statement[start:end] for start, end in sentences.split(statement)] if is_long else [statement]
    lines = (" ".join(part.split()) for part in parts if part.strip())
    return [line if len(line) <= SUMMARY_CHARACTERS else f"{line[:LINE_CHARACTERS]} […]" for line in lines]
