"""Whether prompts hold what matters and what is still true, with the default settings, scored by `memorist eval`.

Each `measure_` function takes a client, loads its data set and returns the figures. A share counts the facts of all
questions together, whereas `memorist eval` averages over questions.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import prompt_data
from benchmarks.timing import print_table
from memorist import Memorist
from memorist.evaluation import cases, matcher, reports
from memorist.evaluation.errors import EvaluationError
from memorist.evaluation.evidence import ResolvedQuestion, Target, resolve_in_file
from memorist.evaluation.loader import load, wait_for_runs
from memorist.evaluation.reports import PROMPT_MEASURES, Measure, Options, Report, Result
from memorist.evaluation.runner import run
from memorist.evaluation.scorer import is_shown
from memorist.models.memories import Memory
from memorist.testing import SampleUser

# The type of the histories' questions that expect an ended fact, which is rightly superseded.
PAST = "past"


class Figure(NamedTuple):
    label: str
    value: float
    count: int
    """The number of requests, facts or prompts that the value is taken over."""


class Outcome(NamedTuple):
    figures: list[Figure]
    results: list[Result]


class Answer(NamedTuple):
    question: ResolvedQuestion
    result: Result


def measure_arena(client: Memorist, path: Path) -> Outcome:
    """Count the memories that one-off requests leave, and the requests that get notes when a known user makes them."""
    counts, have_notes, known = [], [], SampleUser("arena-known")
    known.store(client)
    for conversation in prompt_data.arena(path):
        recalled = client.recall(conversation.messages[0].content, user_id=known.user_id, asked_at=known.asked_at)
        have_notes.append(bool(matcher.parse(recalled.text).notes))
        load(client, conversation)
        wait_for_runs(client, conversation.user_id)
        counts.append(sum(1 for _ in client.memories.iterate(user_id=conversation.user_id)))
    figures = [
        *percentage("Memories per 100 requests", counts),
        *percentage("Requests with a memory, %", map(bool, counts)),
        *percentage("Requests that get notes about the user, %", have_notes),
    ]
    return Outcome(figures, [])


def measure_memora(client: Memorist, path: Path) -> Outcome:
    """Ask for recommendations and open tasks, after a week in which tastes change and tasks end."""
    answers = ask(client, prompt_data.memora(path))
    tastes, tasks = (
        [answer for answer in answers if answer.result.question.type == kind]
        for kind in (prompt_data.TASTES, prompt_data.TASKS)
    )
    wrongly_ended = []
    for user_id, needed in targets_by_user(answers, "evidence").items():
        ended = [memory for memory in all_memories(client, user_id) if has_ended(memory)]
        cited = {(source.conversation_id, source.message_id) for memory in ended for source in memory.sources}
        wrongly_ended += [any((turn.conversation_id, turn.message_id) in cited for turn in turns) for turns in needed]
    figures = [
        *share("Needed tastes, %", tastes, Measure.EVIDENCE),
        *share("Open tasks, %", tasks, Measure.EVIDENCE),
        *share("Ended facts shown, %", tastes, Measure.OUTDATED),
        *share("Ended facts shown without their ending, %", tastes, Measure.OUTDATED_ALONE),
        *size("Bytes in the prompt, tastes", tastes),
        *size("Bytes in the prompt, tasks", tasks),
        *percentage("Current facts superseded or forgotten, %", wrongly_ended),
    ]
    return Outcome(figures, [answer.result for answer in answers])


def measure_ikat(client: Memorist, path: Path, longmemeval: Path) -> Outcome:
    """Hold each conversation turn by turn. The database must not have these users yet."""
    answers = ask(client, prompt_data.ikat(path, longmemeval))
    figures = [
        *share("Statements that bear on a turn, %", answers, Measure.EVIDENCE),
        *size("Bytes in the prompt", answers),
    ]
    return Outcome(figures, [answer.result for answer in answers])


def measure_histories(client: Memorist, paths: Sequence[Path]) -> Outcome:
    """Score files in the format of `memorist eval`. The database must not have their users yet."""
    answers = ask(client, [cases.read(path.read_bytes()) for path in paths])
    wrongly_ended = []
    about_the_present = [answer for answer in answers if answer.result.question.type != PAST]
    for user_id, expected in targets_by_user(about_the_present, "expected").items():
        memories = all_memories(client, user_id)
        ended = [matcher.words(memory.content) for memory in memories if has_ended(memory)]
        current = [matcher.words(memory.content) for memory in memories if not has_ended(memory)]
        wrongly_ended += [is_shown(ended, target) and not is_shown(current, target) for target in expected]
    results = [answer.result for answer in answers]
    figures = [
        *share("Needed facts, %", answers, Measure.EXPECTED),
        *share("Unwanted phrases shown, %", answers, Measure.ABSENT),
        *share("Outdated facts shown, %", answers, Measure.OUTDATED),
        *share("Outdated facts shown without their update, %", answers, Measure.OUTDATED_ALONE),
        *share("Standing instructions, %", answers, Measure.INSTRUCTIONS),
        *percentage("Unrelated questions without notes, %", map(bool, reports.scores_of(results, Measure.NOTHING))),
        *size("Bytes in the prompt", answers),
        *percentage("Current facts only in superseded or forgotten memories, %", wrongly_ended),
    ]
    return Outcome(figures, results)


def ask(client: Memorist, files: Iterable[cases.Cases]) -> list[Answer]:
    """Load each file's conversations and ask its questions. Messages that the database has already add nothing."""
    answers = []
    for file in files:
        steps = resolve_in_file(file)
        is_repeatable = not any(question.conversation_id for _, question in file.questions) and all(
            message.id for _, conversation in file.conversations for message in conversation.messages
        )
        for user_id in {conversation.user_id for _, conversation in file.conversations}:
            if not is_repeatable and client.conversations.list(user_id=user_id, limit=1).conversations:
                raise EvaluationError(f"The database has the user {user_id!r}, whose chats cannot be loaded twice.")
            wait_for_runs(client, user_id)
        questions = sorted((step for step in steps if isinstance(step, ResolvedQuestion)), key=lambda step: step.line)
        results = run(client, steps, Options(), lambda *progress: None, PROMPT_MEASURES)
        answers += map(Answer, questions, results)
    return answers


def all_memories(client: Memorist, user_id: str) -> list[Memory]:
    """List a user's memories, with the forgotten ones."""
    return list(client.memories.iterate(user_id=user_id, where={"forgotten": None}))


def has_ended(memory: Memory) -> bool:
    return bool(memory.superseded_at or memory.forgotten_at)


def targets_by_user(answers: list[Answer], field: str) -> dict[str, set[Target]]:
    """Collect what a field of the questions names, once for each user."""
    targets: dict[str, set[Target]] = {}
    for resolved, result in answers:
        targets.setdefault(result.question.user_id, set()).update(resolved.targets(getattr(result.question, field)))
    return targets


def share(label: str, answers: list[Answer], measure: Measure) -> Iterator[Figure]:
    """Yield a measure over all facts, which weights each question's score by its number of facts, if there are any."""
    scored = [
        (result.scores[measure], fact_count(resolved, measure))
        for resolved, result in answers
        if measure in result.scores
    ]
    if total := sum(count for _, count in scored):
        yield Figure(label, sum(score * count for score, count in scored) / total, total)


def fact_count(resolved: ResolvedQuestion, measure: Measure) -> int:
    question = resolved.question
    phrases = {
        Measure.EVIDENCE: question.evidence,
        Measure.EXPECTED: question.expected,
        Measure.ABSENT: question.absent,
        Measure.INSTRUCTIONS: question.instructions,
    }
    return len(resolved.targets(phrases[measure]) if measure in phrases else question.outdated)


def percentage(label: str, values: Iterable[int]) -> Iterator[Figure]:
    if counts := list(values):
        yield Figure(label, 100 * sum(counts) / len(counts), len(counts))


def size(label: str, answers: list[Answer]) -> Iterator[Figure]:
    if answers:
        yield Figure(label, reports.mean_bytes(answer.result for answer in answers), len(answers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", type=Path, help="Arena-Hard's requests")
    parser.add_argument("--memora", type=Path, help="Memora's personas, one on each line")
    parser.add_argument("--ikat", type=Path, help="TREC iKAT's conversations; needs --longmemeval")
    parser.add_argument("--longmemeval", type=Path, help="LongMemEval-S, for the unrelated chats of --ikat")
    parser.add_argument("--users", type=Path, nargs="+", metavar="FILE", help="files in the format of `memorist eval`")
    parser.add_argument("--held-out", type=Path, nargs="+", metavar="FILE", help="more such files, scored apart")
    parser.add_argument("--keep", type=Path, help="a database to keep Arena-Hard and Memora in, to load them once")
    parser.add_argument("--save", type=Path, help="a JSON file for each question's prompt and misses")
    given = parser.parse_args()
    if given.ikat and not given.longmemeval:
        parser.error("--ikat needs --longmemeval.")
    if given.save and not (given.memora or given.ikat or given.users):
        parser.error("--save needs a set with questions: --memora, --ikat or --users.")
    # Turns are asked while their conversation is loaded, so the last three sets always get a new database.
    sets: list[tuple[str, Callable[..., Outcome], object, Path | None]] = [
        ("Arena-Hard", measure_arena, given.arena, given.keep),
        ("Memora", measure_memora, given.memora, given.keep),
        ("iKAT", partial(measure_ikat, longmemeval=given.longmemeval), given.ikat, None),
        ("Histories", measure_histories, given.users, None),
        ("Held-out", measure_histories, given.held_out, None),
    ]
    if not any(source for _, _, source, _ in sets):
        parser.error("Give --arena, --memora, --ikat, --users or --held-out.")
    if given.save:
        reports.check_destination(given.save)
    results: list[Result] = []

    def rows() -> Iterator[tuple[str, ...]]:
        for name, measure, source, database in sets:
            if source:
                with (
                    tempfile.TemporaryDirectory() as folder,
                    Memorist.embedded(database or Path(folder) / "db") as client,
                ):
                    outcome = measure(client, source)
                # Reading the held-out users' misses would make them one more set that was tuned on.
                results.extend(outcome.results if source is not given.held_out else ())
                yield from ((name, label, f"{value:,.1f}", str(count)) for label, value, count in outcome.figures)

    print_table(("Set", "Measure", "Result", "Of"), rows())
    if given.save:
        reports.save(Report(options=Options(), figures=reports.figures_of(results), results=results), given.save)


if __name__ == "__main__":
    main()
