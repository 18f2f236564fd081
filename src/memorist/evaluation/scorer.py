"""Asks one question, and scores what comes back."""

from collections.abc import Collection, Iterator
from typing import Any

from memorist import Memorist
from memorist.evaluation import matcher
from memorist.evaluation.evidence import Evidence, ResolvedQuestion
from memorist.evaluation.reports import PROMPT_MEASURES, Measure, Options, Result

_SEARCH_RESULTS = 10
_SHOWN_CHARACTERS = 100

# A measure, its score, and its misses.
_Outcome = tuple[Measure, float, list[str]]


def score(
    client: Memorist, resolved: ResolvedQuestion, options: Options, measures: Collection[Measure] = tuple(Measure)
) -> Result:
    """Score a question by those of the measures that apply to it. This only reads."""
    question, recalled = resolved.question, ""
    outcomes = list(_score_searches(client, resolved, options, measures))
    if any(measure in measures for measure in PROMPT_MEASURES):
        recalled = client.recall(
            question.question, user_id=question.user_id, asked_at=question.asked_at, **options.model_dump()
        ).text
        outcomes[:0] = [outcome for outcome in _score_prompt(recalled, resolved) if outcome[0] in measures]
    return Result(
        line=resolved.line,
        question=question,
        recalled=recalled,
        scores={measure: value for measure, value, _ in outcomes},
        misses=[miss for _, _, misses in outcomes for miss in misses],
    )


def _score_prompt(recalled: str, resolved: ResolvedQuestion) -> Iterator[_Outcome]:
    question, items = resolved.question, matcher.items_of(recalled)
    if resolved.evidence:
        missed = [message for message in resolved.evidence if not matcher.quotes(items, message.text)]
        yield _evidence_outcome(Measure.EVIDENCE, "Evidence not in the prompt", resolved, missed)
    if question.answer:
        is_found = any(matcher.contains(items, answer) for answer in question.answer)
        yield _all_or_nothing(Measure.ANSWER, is_found, f"Answer not in the prompt: {' or '.join(question.answer)}")
    if question.expects_nothing:
        shown = _shortened(recalled.partition("\n")[2])
        yield _all_or_nothing(Measure.NOTHING, not recalled, f"Expected nothing, but recalled: {shown}")


def _score_searches(
    client: Memorist, resolved: ResolvedQuestion, options: Options, measures: Collection[Measure]
) -> Iterator[_Outcome]:
    question, evidence = resolved.question, resolved.evidence
    arguments: dict[str, Any] = {"user_id": question.user_id, "asked_at": question.asked_at, "limit": _SEARCH_RESULTS}
    if evidence and Measure.MEMORY_SEARCH in measures:
        memories = client.memories.search(question.question, group=options.group, **arguments)
        cited = {(source.conversation_id, source.message_id) for memory in memories for source in memory.sources}
        missed = [message for message in evidence if (message.conversation_id, message.message_id) not in cited]
        yield _evidence_outcome(Measure.MEMORY_SEARCH, "Not found by memories.search", resolved, missed)
    if evidence and Measure.CONVERSATION_SEARCH in measures:
        found = {(hit.conversation_id, hit.id) for hit in client.conversations.search(question.question, **arguments)}
        missed = [message for message in evidence if (message.conversation_id, message.message_id) not in found]
        yield _evidence_outcome(Measure.CONVERSATION_SEARCH, "Not found by conversations.search", resolved, missed)


def _evidence_outcome(measure: Measure, label: str, resolved: ResolvedQuestion, missed: list[Evidence]) -> _Outcome:
    misses = [f'{label}: {message.message_id} "{_shortened(message.text)}"' for message in missed]
    return measure, 100 - 100 * len(missed) / len(resolved.evidence), misses


def _all_or_nothing(measure: Measure, is_met: bool, miss: str) -> _Outcome:
    return (measure, 100, []) if is_met else (measure, 0, [miss])


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHOWN_CHARACTERS else line[:_SHOWN_CHARACTERS] + "…"
