"""What passes from step to step. It is stored with runs and in buffers, so its fields are part of the format."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, SkipValidation

from memorist.models import batches
from memorist.models.traces import Action, TraceItem
from memorist.pipeline.chunking import Position
from memorist.pipeline.rules.labels import Labels
from memorist.search.encoding import fingerprint
from memorist.storage.queries.memory_records import Precedence, StoredMemory
from memorist.storage.queries.sources import Origin

DerivationKind = Literal["summary", "concatenation"]
_NO_SETTINGS = {"pinned": False, "archived": False, "expires_at": None, "valid_from": None}


class Plan(NamedTuple):
    """What a transform decided. The commit checks that the target is still as it was."""

    action: Action
    target: StoredMemory | None = None
    content: str | None = None
    """The text to write, if it is not the draft's own."""
    newest_seen: int | None = None
    """In a shared topic, the newest memory's row when a model decided. Another user's run may add a rival."""
    revises: StoredMemory | None = None
    """A memory that a model found to be no longer true. It keeps its text, and is linked to the draft's memory."""


class Draft(BaseModel):
    """A candidate memory, on its way through a pipeline."""

    content: str
    """Empty while it has yet to be made from its parts."""
    in_reply_to: str | None = None
    topic: str
    when: Annotated[Precedence, AfterValidator(Precedence.capped)]
    event_time: datetime | None = None
    labels: Labels | None = None
    """None for a summary, and in a topic that is bounded or shared."""
    origins: list[Origin]
    is_whole: bool = True
    """Whether each origin said all of the content, and not just a part."""
    parts: list["Draft"] = []
    """The drafts that it was made from, so that it can be made again without one that is erased."""
    recipe: DerivationKind | None = None
    """How it was made of them. None if they are facts that also stand alone."""
    archives: list[tuple[int, int]] = []
    """The row and version of each memory that it replaces in a compression."""
    pinned: bool = False
    archived: bool = False
    expires_at: datetime | None = None
    valid_from: datetime | None = None
    """These four are what a rebuilt memory keeps of the one that was erased."""
    memory_row: int | None = None
    """The memory that it became. If that is deleted, the draft leaves any buffer."""
    needs_plan: bool = False
    """If true, Commit recomputes a missing or stale plan."""
    plan: SkipValidation[Plan | None] = Field(default=None, exclude=True)
    """Never stored: it would go stale, and may quote memories that are erased meanwhile."""

    @classmethod
    def drawn_from(cls, drafts: list["Draft"], content: str, topic: str, recipe: DerivationKind | None) -> "Draft":
        when = max(draft.when for draft in drafts)
        return cls(
            content=content,
            topic=topic,
            when=when,
            event_time=when.said_at if recipe == "summary" else None,
            origins=list(dict.fromkeys(origin for draft in drafts for origin in draft.origins)),
            is_whole=False,
            parts=[leaf for draft in drafts for leaf in draft.leaves] if content else drafts,
            recipe=recipe,
            archives=[original for draft in drafts for original in draft.archives],
            **drafts[0].settings,
        )

    @property
    def speaker(self) -> str | None:
        """The name in the message that a statement of one user's comes from."""
        return self.origins[-1].speaker if self.labels and self.origins else None

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.content, self.speaker)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _NO_SETTINGS}

    @property
    def leaves(self) -> list["Draft"]:
        """What it was made from in the end: itself, if it has no parts."""
        if self.parts:
            return [leaf for part in self.parts for leaf in part.leaves]
        return [self.after_commit(self.memory_row).model_copy(update={"archives": [], **_NO_SETTINGS})]

    def without(self, is_erased: Callable[[Origin], bool]) -> list["Draft"]:
        """Return what remains of the draft after an erasure. Its text stays only if another origin said all of it."""
        origins = [origin for origin in self.origins if not is_erased(origin)]
        if len(origins) == len(self.origins) or (self.is_whole and origins):
            return [self.model_copy(update={"origins": origins})]
        parts = [left.model_copy(update=self.settings) for part in self.parts for left in part.without(is_erased)]
        return deferred_drafts(parts, self.topic, self.recipe, needs_plan=self.needs_plan)

    def detached(self, has_left: Callable[[Origin], bool]) -> "Draft":
        """Return the draft without the ids of the messages that have left their log."""
        origins = [origin._replace(message_id=None) if has_left(origin) else origin for origin in self.origins]
        return self.model_copy(update={"origins": origins, "parts": [part.detached(has_left) for part in self.parts]})

    def with_repeat(self, repeat: "Draft", *, is_verbatim: bool) -> "Draft":
        both: dict[str, Any] = {"origins": self.origins + repeat.origins, "when": max(self.when, repeat.when)}
        if not (is_verbatim and self.is_whole and repeat.is_whole):
            both |= {"is_whole": False, "parts": self.leaves + repeat.leaves}
        return self.model_copy(update=both)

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
        if plan.revises:
            return TraceItem(content=self.content, topic=self.topic, action="supersede", memory_id=plan.revises.id)
        memory_id = plan.target.id if plan.target else None
        return TraceItem(
            content=plan.content or self.content, topic=self.topic, action=plan.action, memory_id=memory_id
        )


class Holdings(BaseModel):
    """What a visitor had when they were merged into an account."""

    memory_rows: list[int]
    message_rows: list[int]
    run_ids: list[str]


class Task(BaseModel):
    """A step that a run has yet to take."""

    step: str
    drafts: list[Draft] = []
    position: Position = (0, 0)
    """For an extract step, how far into the input it has got."""
    visitors: Holdings | None = None
    """For an extract step that was a visitor's, all that its "forget everything" may cover."""
    requests: dict[int, bool] = {}
    """Requests to forget that a merge brought, by their memory's row, each with whether it may cover everything.
    A task that has any checks the run's memories against them, in place of its step."""


def deferred_drafts(parts: list[Draft], topic: str, recipe: DerivationKind | None, *, needs_plan: bool) -> list[Draft]:
    """Return placeholder drafts whose text a worker generates from `parts`, or the parts if there is no recipe."""
    drafts = [Draft.drawn_from(parts, "", topic, recipe)] if recipe and parts else parts
    return [draft.model_copy(update={"topic": topic, "needs_plan": needs_plan}) for draft in drafts]


def by_topic(drafts: list[Draft]) -> dict[str, list[Draft]]:
    return batches.grouped((draft.topic, draft) for draft in drafts)


def in_order(drafts: list[Draft]) -> list[Draft]:
    return sorted(drafts, key=lambda draft: draft.when)


def batched(drafts: list[Draft], most_bytes: int) -> Iterator[list[Draft]]:
    """Group drafts in order, as many at a time as fit in `most_bytes` when joined by line breaks."""
    return batches.batched(drafts, lambda draft: len(draft.content.encode()) + 1, most_bytes + 1)


def stored(listed: list[Task] | list[Draft]) -> list[dict[str, Any]]:
    return [model.model_dump(mode="json") for model in listed]
