"""Runs an evaluation, on a server's data or on the file's own conversations."""

from collections.abc import Callable

from memorist import Memorist
from memorist.evaluation.cases import Cases
from memorist.evaluation.errors import EvaluationError, at_line
from memorist.evaluation.evidence import ResolvedQuestion, resolve_in_file, resolve_on_server
from memorist.evaluation.loader import load
from memorist.evaluation.reports import Options, Report, figures_of
from memorist.evaluation.scorer import score

Progress = Callable[[str, int, int], None]
"""Takes a stage, how many of its steps are done, and of how many."""


def evaluate(cases: Cases, options: Options, tell: Progress) -> Report:
    """Score every question. Conversations go into a database in memory; without any, the server is read."""
    if not cases.conversations:
        with Memorist() as client:
            client.verify_key()
            client.groups.get(options.group or "default")
            return _ask(client, resolve_on_server(client, cases, options.group), options, tell)
    if options.group not in (None, "default"):
        raise EvaluationError(
            "The file's conversations are loaded into a new database, which has only the default group."
        )
    questions = resolve_in_file(cases)
    with Memorist.embedded(":memory:") as client:
        for done, (line, conversation) in enumerate(cases.conversations):
            tell("Loading conversations", done, len(cases.conversations))
            with at_line(line):
                load(client, conversation)
        return _ask(client, questions, options, tell)


def _ask(client: Memorist, questions: list[ResolvedQuestion], options: Options, tell: Progress) -> Report:
    results = []
    for done, question in enumerate(questions):
        tell("Asking questions", done, len(questions))
        with at_line(question.line):
            results.append(score(client, question, options))
    return Report(options=options, figures=figures_of(results), results=results)
