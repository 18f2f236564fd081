"""What passes from step to step. It is stored with runs and in buffers, so its fields are part of the format."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, SkipValidation

from memorist.models.traces import Action, TraceItem
from memorist.pipeline.pieces import Position
from memorist.storage.memories import StoredMemory, When
from memorist.storage.sources import Origin


class Plan(NamedTuple):
    """What a transform decided. The commit checks that the target is still as it was."""

    action: Action
    target: StoredMemory | None = None
    content: str | None = None
    """The text to write, if it is not the draft's own."""
    newest_seen: int | None = None
    """In a shared topic, the newest memory's row when a model decided. Another user's run may add a rival."""


class Draft(BaseModel):
    """A memory to be."""

    content: str
    topic: str
    when: When
    event_time: datetime | None = None
    origins: list[Origin]
    is_whole: bool = True
    """Whether each origin said all of the content, and not just a part."""
    memory_row: int | None = None
    """The memory that it became. If that is deleted, the draft leaves any buffer."""
    needs_plan: bool = False
    """Whether it has passed a transform, and so may be committed only by a plan that holds."""
    plan: SkipValidation[Plan | None] = Field(default=None, exclude=True)
    """Never stored: it would go stale, and may quote memories that are erased meanwhile."""

    @classmethod
    def drawn_from(cls, drafts: list["Draft"], content: str, topic: str) -> "Draft":
        origins = list(dict.fromkeys(origin for draft in drafts for origin in draft.origins))
        return cls(
            content=content, topic=topic, when=max(each.when for each in drafts), origins=origins, is_whole=False
        )

    def with_repeat(self, repeat: "Draft", *, is_verbatim: bool) -> "Draft":
        both = {"origins": self.origins + repeat.origins, "when": max(self.when, repeat.when)}
        return self.model_copy(update=both | {"is_whole": is_verbatim and self.is_whole and repeat.is_whole})

    def planned(self, plan: Plan) -> "Draft":
        return self.model_copy(update={"plan": plan, "needs_plan": True})

    def after_commit(self, memory_row: int | None) -> "Draft":
        return self.model_copy(update={"plan": None, "needs_plan": False, "memory_row": memory_row})

    @property
    def changes_nothing(self) -> bool:
        return self.plan is not None and self.plan.action == "leave"

    def shown(self) -> TraceItem:
        if (plan := self.plan) is None:
            return TraceItem(content=self.content, topic=self.topic)
        memory_id = plan.target.id if plan.target else None
        return TraceItem(
            content=plan.content or self.content, topic=self.topic, action=plan.action, memory_id=memory_id
        )


class Task(BaseModel):
    """A step that a run has yet to take."""

    step: str
    drafts: list[Draft] = []
    position: Position = (0, 0)
    """For an extract step, how far into the input it has got."""


def by_topic(drafts: list[Draft]) -> dict[str, list[Draft]]:
    grouped = defaultdict(list)
    for draft in drafts:
        grouped[draft.topic].append(draft)
    return grouped


def in_order(drafts: list[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: draft.when)


def batched(drafts: list[Draft], most_bytes: int) -> Iterator[list[Draft]]:
    """In order, as many at a time as fit when joined by line breaks."""
    batch: list[Draft] = []
    size = 0
    for draft in drafts:
        if batch and size + len(draft.content.encode()) > most_bytes:
            yield batch
            batch, size = [], 0
        batch.append(draft)
        size += len(draft.content.encode()) + 1
    if batch:
        yield batch


def stored(agenda: list[Task]) -> list[dict[str, Any]]:
    return [task.model_dump(mode="json") for task in agenda]
