"""What passes from step to step. It is stored with the run, so its fields are part of the format."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from memorist.pipeline.pieces import Position
from memorist.providers.clock import Clock
from memorist.search.encoding import Encoder
from memorist.storage.database import Database
from memorist.storage.groups import StoredGroup
from memorist.storage.memories import Scope
from memorist.storage.runs import StoredRun
from memorist.storage.sources import Origin


class Plan(BaseModel):
    """What a transform decided. The commit checks that the decision still holds."""

    content: str | None
    """The text to write, or None if the target says it already."""
    target: tuple[int, int] | None = None
    """The row and version of the stored memory that it concerns."""


class Draft(BaseModel):
    """A memory to be."""

    content: str
    topic: str
    said_at: datetime
    event_time: datetime | None = None
    origins: list[Origin]
    is_whole: bool = True
    """Whether each origin said all of the content, and not just a part."""
    needs_plan: bool = False
    """Whether it has passed a transform, and so may be committed only by a plan that holds."""
    plan: Plan | None = Field(default=None, exclude=True)
    """Never stored: it would go stale, and may quote memories that are erased meanwhile."""


class Task(BaseModel):
    """A step that a run has yet to take."""

    step: str
    drafts: list[Draft] = []
    position: Position = (0, 0)
    """For an extract step, how far into the input it has got."""


@dataclass(frozen=True)
class StepContext:
    database: Database
    encoder: Encoder
    clock: Clock
    group: StoredGroup
    run: StoredRun
    keep_alive: Callable[[], None]
    """Call it between pieces of slow work, outside any transaction, to keep the lease."""

    def scope(self, topic: str) -> Scope:
        return Scope.of(self.group, self.group.topics[topic], self.run.user_id, self.run.properties)
