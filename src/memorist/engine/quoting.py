"""Answers "may this text be quoted, for this caller?". Whatever hands stored text to a model gets it from here.

A text must be in the caller's scope, and must not say what was deleted, replaced or forgotten. Its secrets are masked.
The exceptions are a conversation's own history, and the application's raw reads: replay, search, list and export.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np

from memorist.engine import scoping, serializers
from memorist.engine.services import Caller, Services
from memorist.models.filters import NO_FILTER
from memorist.models.groups import is_summary
from memorist.models.memories import Memory
from memorist.models.reads import ReadRequest
from memorist.models.scopes import CONVERSATION_ID
from memorist.models.times import microseconds
from memorist.search.encoding import Query, hashed
from memorist.search.index.segment import Accept, Mask, Segment
from memorist.search.ranking.candidates import CandidateSet
from memorist.search.retractions import Quotation, Retractions
from memorist.storage.database.base import Transaction
from memorist.storage.queries import conversations, derivations, fingerprints, partitions, sources
from memorist.storage.queries.conversations import StoredMessage
from memorist.storage.queries.memory_records import Content, StoredMemory
from memorist.storage.queries.searchable import Encoded, MessageLabel, whole_terms
from memorist.storage.queries.selection import Selection
from memorist.text import sentences
from memorist.text.replies import answer_in, with_question
from memorist.text.secrets.detection import Context
from memorist.text.secrets.spans import from_stored, merged, replaced
from memorist.text.terms import document_terms, related_terms
from memorist.text.traits import log_thread_of, turn_of

ALLOW_SECRETS = "allow_secrets"
"""The metadata flag by which an application says that a memory or a document is meant to give its secrets."""

_MESSAGES_REPLIED_TO = 3


class Quoter:
    """Reads what one request may quote, within one transaction."""

    def __init__(
        self, tx: Transaction, services: Services, caller: Caller, request: ReadRequest, as_of: datetime | None = None
    ) -> None:
        self.tx, self._services, self._caller = tx, services, caller
        self.user_id = services.user(caller, request.user_id)
        self.conversation_id = request.all_properties.get(CONVERSATION_ID)
        self._group = scoping.find_group(tx, caller.project_id, request.group)
        scopes = scoping.for_prompt(self._group, request.topics, self.user_id, request.all_properties)
        where = (request.where or NO_FILTER).model_copy(update={"forgotten": False})
        self.selection = Selection(scopes, services.clock(), where, as_of, has_chunks=True, has_noise=False)
        """The memories that are in scope."""
        self._log: list[Segment] = []
        self._memories: dict[int, Content] = {}

    def read_log(self, query: Query) -> list[Segment]:
        """Return the index of all of the user's messages. Only those in `message_masks` are in scope."""
        partition = partitions.find(self.tx, self._caller.project_id, partitions.MESSAGES, self.user_id)
        self._log = self._services.indexes.segments(self.tx, "messages", partition, query) if partition else []
        return self._log

    def message_masks(self) -> list[Mask]:
        """Mark the messages of the log that are in scope, and are the user's or the assistant's own words."""
        log, chosen, masks = self._log, self.selection, []
        is_in_scope = _scope_test(chosen, log)
        # Conversations that have no user may be anyone's, and a topic that is kept per conversation keeps them apart.
        apart = [scope.topic for scope in chosen.scopes if CONVERSATION_ID in scope.properties]
        is_confined = self.user_id is None or len(apart) == len(chosen.scopes) or not all(map(is_summary, apart))
        # A message that was given to `add` and logged by another call has no scope of its own.
        has_unscoped = any(None in segment.distinct("scope") for segment in log)
        elsewhere = sources.conversations_of_other_groups(self.tx, self._group, self.user_id) if has_unscoped else ()
        for segment in log:
            threads, is_own_words = segment.trait("thread"), segment.trait("is_quotable") > 0
            mask = (segment.candidates(is_in_scope, 0) if is_in_scope else segment.alive) & is_own_words
            if elsewhere:
                is_unscoped = segment.candidates(lambda label: label.scope is None, 0)
                mask &= ~(np.isin(threads, list(map(log_thread_of, elsewhere))) & is_unscoped)
            if chosen.as_of:
                mask &= segment.trait("moment") <= microseconds(chosen.as_of)
            masks.append(mask & (threads == log_thread_of(self.conversation_id or "")) if is_confined else mask)
        return masks

    def messages(self, rows: Sequence[int]) -> dict[int, tuple[StoredMessage, str, Encoded]]:
        """Read messages that are in scope, each with its masked text. Leave out those that say a retracted text."""
        found = list(conversations.encoded_messages(self.tx, rows).values())
        if found and self._retractions:
            is_covered = self._retractions.cover_messages(list(self._as_quotations(found)))
            found = list(compress(found, np.logical_not(is_covered)))
        return {message.row: (message, self._masked(message), encoded) for message, encoded in found}

    def memories(self, contents: Mapping[int, Content]) -> dict[int, Content]:
        """Mask memories that are in scope, and take from summaries the sentences that say a deleted memory."""
        new = {row: content for row, content in contents.items() if row not in self._memories}
        # A summary has no kind.
        if (unlabelled := [row for row, content in new.items() if content.kind is None]) and self._retractions:
            bounded = [name for name, topic in self._group.topics.items() if topic.is_bounded]
            for row, created_at in derivations.summaries_among(self.tx, unlabelled, bounded).items():
                new[row] = new[row]._replace(text=self._without_deleted(new[row].text, created_at))
        self._memories |= {row: self._masked_content(content) for row, content in new.items()}
        return {row: self._memories[row] for row in contents}

    def present(self, stored: Sequence[StoredMemory]) -> list[Memory]:
        """Return memories for a response, with the words that a prompt may have."""
        contents = self.memories({memory.row: Content.of(memory) for memory in stored}).values()
        shown = serializers.as_memories(self.tx, self._group, stored, serializers.reader_of(self._caller, self.user_id))
        for memory, content in zip(shown, contents, strict=True):
            memory.content, memory.in_reply_to = content.text, content.in_reply_to
        return shown

    @cached_property
    def _retractions(self) -> Retractions:
        return Retractions(self.tx, self._services.indexes, self._caller.project_id, self.user_id, self.selection.now)

    @cached_property
    def _known_secrets(self) -> Context:
        """Those that the user has told anywhere. A text may have repeated one before it was known to be a secret."""
        known = fingerprints.of_user(self.tx, self._services.secret, self._caller.project_id, self.user_id)
        return Context(fingerprints=known)

    def _masked(self, message: StoredMessage) -> str:
        if self._services.masking == "off":
            return message.text
        return replaced(message.text, merged([*message.secrets, *self._known_secrets.fingerprints.find(message.text)]))

    def _masked_content(self, content: Content) -> Content:
        if content.metadata.get(ALLOW_SECRETS) is True or self._services.masking == "off":
            return content
        mask, known = self._services.mask, self._known_secrets
        if content.in_reply_to is None:
            text = replaced(content.text, from_stored((content.citation or {}).get("spans")))
            return content._replace(text=mask(text, known))
        question = mask(content.in_reply_to, known)
        fragments = answer_in(content.text, content.in_reply_to).split(" … ")
        answer = " … ".join(mask(fragment, known._replace(previous=question)) for fragment in fragments)
        return content._replace(text=with_question(question, answer), in_reply_to=question)

    def _without_deleted(self, summary: str, created_at: datetime) -> str:
        starts = {start for start, _ in sentences.split(summary)} | {
            at + 1 for at, sign in enumerate(summary) if sign == "\n"
        }
        parts = [summary[start:end] for start, end in pairwise(sorted({0, *starts, len(summary)}))]
        quotations = [Quotation(hashed(document_terms(part)), microseconds(created_at)) for part in parts]
        return "".join(compress(parts, np.logical_not(self._retractions.cover_sentences(quotations)))).strip()

    def _as_quotations(self, messages: list[tuple[StoredMessage, Encoded]]) -> Iterator[Quotation]:
        """Describe messages for the retractions. The assistant's follow the messages before any tool calls."""
        spoken = CandidateSet(self._log, [segment.alive & (segment.trait("is_quotable") > 0) for segment in self._log])
        threads, positions, turns, asks = map(spoken.trait, ("thread", "position", "turn", "asks"))
        for message, encoded in messages:
            moment = microseconds(datetime.fromisoformat(message.body["created_at"]))
            own = Quotation(whole_terms(encoded.terms), moment, turn_of(message.conversation_id, message.id))
            if message.body["role"] == "assistant":
                is_before = (threads == log_thread_of(message.conversation_id)) & (positions < message.sequence)
                before = np.flatnonzero(is_before)[np.argsort(positions[is_before])[-_MESSAGES_REPLIED_TO:]]
                follows, is_answer = turns[before].tolist(), bool(asks[before[-1:]].any())
                terms = own.terms + hashed(related_terms(message.text))
                own = own._replace(terms=terms, is_assistants=True, follows=follows, answers_a_question=is_answer)
            yield own


def _scope_test(chosen: Selection, log: list[Segment]) -> Accept | None:
    """Return a test for the messages in a selection's scope, or None if all are.

    A message is in the scope that it was appended under, or else in that of the rest of its conversation.
    A conversation that has no scope at all is in every group, but under no properties.
    """
    group = chosen.scopes[0].group.name
    wanted = {item for scope in chosen.scopes for item in scope.properties.items() if item[0] != CONVERSATION_ID}
    scopes = {scope for segment in log for scope in segment.distinct("scope") if scope}
    fitting = {scope for scope in scopes if scope.group == group and scope.properties >= wanted}
    if fitting == scopes and not wanted:
        return None
    labels: list[Any] = [label for segment in log for label in segment.labels if getattr(label, "scope", None)]
    inside = {label.conversation_row for label in labels if label.scope in fitting}
    outside = {label.conversation_row for label in labels if label.scope not in fitting}

    def is_in_scope(label: MessageLabel) -> bool:
        if label.scope:
            return label.scope in fitting
        return label.conversation_row not in outside and (label.conversation_row in inside or not wanted)

    return is_in_scope
