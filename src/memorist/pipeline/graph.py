"""The shape of a pipeline: its kinds of step, its entries, and what makes it valid."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter

from memorist.models.groups import Pipeline, Step
from memorist.models.inputs import InputType
from memorist.models.problems import Cause, Problem

EXTRACTORS: dict[InputType, str] = {
    "string": "ExtractFromString",
    "conversation": "ExtractFromConversation",
    "pre_extracted": "ExtractFromPreExtracted",
}
TRANSFORM = "TransformWithContext"
COMMIT = "Commit"
STEP_TYPES = [*EXTRACTORS.values(), TRANSFORM, COMMIT]

DEFAULT_PIPELINE = Pipeline(
    steps=[
        Step(id="text", type=EXTRACTORS["string"], next=["merge"]),
        Step(id="chat", type=EXTRACTORS["conversation"], next=["merge"]),
        Step(id="facts", type=EXTRACTORS["pre_extracted"], next=["merge"]),
        Step(id="merge", type=TRANSFORM, next=["save"]),
        Step(id="save", type=COMMIT),
    ]
)


def entry(pipeline: Pipeline, input_type: InputType, root: str | None) -> tuple[int, Step]:
    """The step where this type of input enters, with its place from 1."""
    for place, step in enumerate(pipeline.steps, 1):
        if step.type == EXTRACTORS[input_type]:
            if root not in (None, step.id):
                raise Problem(Cause.NO_ENTRY_STEP, f"{input_type} input enters at {step.id!r}, not at {root!r}")
            return place, step
    raise Problem(Cause.NO_ENTRY_STEP, f"The pipeline has no {EXTRACTORS[input_type]} step for {input_type} input")


def validate(pipeline: Pipeline) -> None:
    steps = {step.id: step for step in pipeline.steps}
    if repeated := first_repeat([step.id for step in pipeline.steps]):
        raise _invalid(f"Two steps have the id {repeated!r}")
    for step in pipeline.steps:
        _validate_step(step, steps)
    try:
        TopologicalSorter({step.id: step.next for step in pipeline.steps}).prepare()
    except CycleError as cycle:
        raise _invalid(f"The steps form a cycle: {' -> '.join(reversed(cycle.args[1]))}") from None
    entries = [step for step in pipeline.steps if step.type in EXTRACTORS.values()]
    if repeated := first_repeat([step.type for step in entries]):
        twins = " and ".join(repr(step.id) for step in entries if step.type == repeated)
        raise _invalid(f"Steps {twins} are all {repeated}; a type of input has one entry")
    reached = {name for step in entries for name in _reached_from(step, steps)}
    if unreached := [name for name in steps if name not in reached]:
        raise _invalid(f"No extract step leads to step {unreached[0]!r}")


def first_repeat(names: list[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _validate_step(step: Step, steps: dict[str, Step]) -> None:
    if step.type not in STEP_TYPES:
        raise _invalid(f"Step {step.id!r} has the unknown type {step.type!r}; use {', '.join(STEP_TYPES)}")
    if step.config:
        raise _invalid(f"Step {step.id!r} is a {step.type}, which takes no config")
    if not step.next and step.type != COMMIT:
        raise _invalid(f"The path through step {step.id!r} never commits; lead it to a {COMMIT} step")
    for name in step.next:
        if name not in steps:
            raise _invalid(f"Step {step.id!r} leads to {name!r}, which is not a step")
        if steps[name].type in EXTRACTORS.values():
            raise _invalid(f"Step {step.id!r} leads to {name!r}, but an extract step can only come first")


def _reached_from(start: Step, steps: dict[str, Step]) -> list[str]:
    reached = [start.id]
    for current in reached:
        for name in steps[current].next:
            if name in reached:
                raise _invalid(f"Input from {start.id!r} reaches step {name!r} by two paths, so it would be doubled")
            reached.append(name)
    return reached


def _invalid(detail: str) -> Problem:
    return Problem(Cause.INVALID_GROUP, detail)
