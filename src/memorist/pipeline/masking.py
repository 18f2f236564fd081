"""Masks the secrets in a run that was stored with them: by an earlier release, or while masking was off."""

from itertools import starmap, takewhile
from operator import eq

from memorist.models.inputs import Input
from memorist.pipeline.chunking import Passage, Position
from memorist.pipeline.drafts import Draft, Task
from memorist.text.secrets import History, mask, mask_model


def mask_run(given: Input, pending_tasks: list[Task]) -> tuple[Input, list[Task]]:
    """Mask a run's input and drafts, and move each task's position to the same place in the masked text."""
    masked = mask_model(given)
    return masked, [
        Task(
            step=task.step,
            drafts=mask_drafts(task.drafts),
            position=_moved(task.position, given, masked),
            is_masked=True,
        )
        for task in pending_tasks
    ]


def mask_replies(chunk: list[Passage], earlier: list[Passage]) -> list[Passage]:
    """Mask the first messages of an input with those before it, since a bare password is known by its question."""
    history = History()
    masked = [each._replace(text=history.add(each.role, each.name, each.text)) for each in [*earlier, *chunk]]
    return masked[len(earlier) :]


def mask_drafts(drafts: list[Draft]) -> list[Draft]:
    return [
        each.model_copy(update={"content": mask(each.content), "parts": mask_drafts(each.parts)}) for each in drafts
    ]


def _moved(position: Position, given: Input, masked: Input) -> Position:
    """Go as far as the masked text agrees with what has been read. Inside a secret, that is where the secret starts."""
    number, offset = position
    if not offset:
        return position
    pairs = zip(mask(_text_at(given, number)[:offset]), _text_at(masked, number), strict=False)
    return number, sum(takewhile(bool, starmap(eq, pairs)))


def _text_at(given: Input, number: int) -> str:
    if given.conversation:
        return given.conversation.messages[number].text
    return given.string.content[number] if given.string else ""
