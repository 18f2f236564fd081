"""What a step works with, and the record that it leaves."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from memorist.models.fields import UNSTORABLE
from memorist.models.groups import Step
from memorist.models.problems import Cause, Problem
from memorist.models.runs import Usage
from memorist.models.traces import ModelCall, StepTrace, TraceItem
from memorist.pipeline.drafts import Draft
from memorist.pipeline.input_cache import Carryover, InputCache
from memorist.providers import tracing
from memorist.providers.clock import Clock
from memorist.providers.language_model import CompletionRequest, LanguageModel, ModelError
from memorist.search.encoding import Encoder
from memorist.search.index.cache import IndexCache
from memorist.storage.database.base import Database, Transaction
from memorist.storage.database.locks import Locks
from memorist.storage.queries import changes, preload, settings
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Scope, StoredMemory
from memorist.storage.queries.searchable import Encoded
from memorist.storage.queries.traces import NewTrace
from memorist.text.secrets import Masking
from memorist.text.secrets.detection import NO_CONTEXT, Context, mask
from memorist.text.secrets.records import mask_json

T = TypeVar("T")

_LONGEST_REPLY_KEPT = 100_000


@dataclass(frozen=True)
class Dependencies:
    database: Database
    clock: Clock
    encoder: Encoder
    indexes: IndexCache
    inputs: InputCache
    model: LanguageModel | None
    context_tokens: int
    """The model's context window."""
    counters: Counter[str]
    """What this process has counted, for its metrics."""
    masking: Masking
    """Where secrets are masked."""
    secret: bytes
    """The database's own key, for its keyed hashes."""

    @contextmanager
    def write(self, locks: Locks, group: str | None = None, key_hash: str | None = None) -> Iterator[Transaction]:
        """Open a write to a project: take its locks, check the embedder, and finally append to the change log.

        The named group, the idempotency record and the user's partitions are read in one round trip.
        """
        with self.database.write(locks) as tx:
            preload.load(tx, group, key_hash)
            if self.encoder.embedder:
                settings.require_embedder(tx, self.encoder.embedder.name)
            else:
                settings.note_texts_without_vectors(tx)
            yield tx
            if tx.locks.project_id:
                changes.append(tx, tx.locks.project_id, self.clock(), self.secret)

    def mask(self, text: str, context: Context = NO_CONTEXT) -> str:
        """Mask a memory's text, which may have been stored verbatim."""
        return text if self.masking == "off" else mask(text, context)


@dataclass
class Record:
    trace: StepTrace
    quoted: set[tuple[int, int]] = field(default_factory=set)
    """The row and version of each memory that the trace quotes, so that it can be redacted when one goes."""
    _started: float = field(default_factory=time.perf_counter)

    def stop_the_clock(self) -> None:
        self.trace.seconds = self.trace.seconds or round(time.perf_counter() - self._started, 6)

    def stored(self) -> NewTrace:
        self.stop_the_clock()  # A commit is recorded from inside its own step.
        facts = self.trace.model_dump(mode="json", exclude={"is_redacted"})
        text = {name: facts.pop(name) for name in ("input", "output", "model_calls")}
        return NewTrace(facts, text, self.quoted)


@dataclass
class StepContext:
    dependencies: Dependencies
    group: StoredGroup
    user_id: str | None
    properties: dict[str, str]
    keep_alive: Callable[[float], None]
    """Call it outside any transaction, with the seconds that slow work may take, to keep the lease."""
    records: list[Record] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    carryover: Carryover = field(default_factory=Carryover)
    replies: dict[str, str] = field(default_factory=dict, init=False)
    """The usable replies of this attempt, by their prompts."""
    _encoded: dict[str, Encoded] = field(default_factory=dict, init=False)

    def encode_all(self, texts: list[str]) -> list[Encoded]:
        """Encode texts, each only once, since the commit needs the vectors that extraction has judged by."""
        if new := [text for text in texts if text not in self._encoded]:
            self.keep_alive(self.dependencies.encoder.timeout)
            self._encoded.update(zip(new, self.dependencies.encoder.encode_all(new), strict=True))
        return [self._encoded[text] for text in texts]

    def scope(self, topic: str) -> Scope:
        if topic not in self.group.topics:
            raise Problem(Cause.UNKNOWN_TOPIC, f"The group no longer has the topic {topic!r}")
        return Scope.of(self.group, self.group.topics[topic], self.user_id, self.properties)

    @contextmanager
    def recording(self, step: Step, given: list[TraceItem]) -> Iterator[StepTrace]:
        trace = StepTrace(step=step.id, type=step.type, started_at=self.dependencies.clock(), seconds=0, input=given)
        self.records.append(record := Record(trace))
        try:
            with tracing.span(f"step {step.type}", {"memorist.step": step.id}):
                yield trace
        except Exception as error:
            trace.error = reason_for(error)
            raise
        finally:
            record.stop_the_clock()

    def quote(self, memory: StoredMemory) -> None:
        self.records[-1].quoted.add(memory.row_version)

    def quote_targets(self, drafts: list[Draft]) -> None:
        """Record the memories whose text a planned draft may repeat, wherever a trace shows the draft."""
        for draft in drafts:
            if draft.plan and draft.plan.content and draft.plan.target:
                self.quote(draft.plan.target)

    def ask(self, request: CompletionRequest, read: Callable[[str], T]) -> T:
        """Ask the model. `read` validates its reply, and raises ModelError if that cannot be used."""
        model = self.dependencies.model
        assert model is not None
        if self.dependencies.masking != "off":
            # It may show stored memories, which can have been put verbatim.
            request = request._replace(data=mask_json(request.data))
        call = ModelCall(instructions=request.instructions, prompt=request.data)
        self.records[-1].trace.model_calls.append(call)
        if (reply := self.carryover.results.get(prompt := f"reply {request.instructions}{request.data}")) is not None:
            call.reply = _storable(reply)
            return read(reply)
        self.keep_alive(model.timeout)
        try:
            with tracing.span("language model"):
                completion = model.complete(request)
        except ModelError as error:
            call.reply = error.reply and _storable(error.reply)
            raise
        call.reply = _storable(completion.text)
        self.usage.prompt_tokens += completion.prompt_tokens
        self.usage.completion_tokens += completion.completion_tokens
        self.dependencies.counters.update(
            prompt_tokens=completion.prompt_tokens, completion_tokens=completion.completion_tokens
        )
        result = read(completion.whole_text())
        self.replies[prompt] = completion.text
        return result


def reason_for(error: Exception) -> str:
    """Describe an error for logs and runs. Only our own errors' messages are known to be free of users' text."""
    return error.detail if isinstance(error, Problem) else f"Internal error: {type(error).__name__}"


def _storable(reply: str) -> str:
    kept = reply if len(reply) <= _LONGEST_REPLY_KEPT else f"{reply[:_LONGEST_REPLY_KEPT]} […]"
    return UNSTORABLE.sub("\ufffd", kept)
