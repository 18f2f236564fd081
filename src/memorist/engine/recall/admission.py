"""Decides which of the passages that match a message belong in its prompt, by what the message needs."""

from collections.abc import Sequence

from memorist.engine.recall import filler
from memorist.engine.recall.items import Item, Passage, Standing
from memorist.engine.recall.needs import Need
from memorist.engine.recall.profile import VERY_NEAR
from memorist.engine.recall.selection import RecallScope
from memorist.models.recall import Verdict
from memorist.pipeline.rules.off_record import forget_request
from memorist.storage.queries import runs
from memorist.text import sentences
from memorist.text.phrases import FIRST_PERSON, LEAD_IN, SELF, pattern
from memorist.text.subjects import bits_of

_FAINT, _NEAR = 0.2, 0.3
_FEW, _FEW_FOR_A_QUESTION = 6, 10
_OPENS_WITH_SELF = pattern(rf"{LEAD_IN}(?!i (?:was )?wonder){SELF}")
_CLEAR_MEMORY = 0.38
_CLEAR_BESIDE_PLANS = 0.45
_CLEAR_MESSAGE = 0.5
_AS_GOOD = 0.1
_PLAIN_SUBJECT = 0.8
_WHO = bits_of("name home allergy")
_MOST_KEYWORDS = 0.7
_SOME_KEYWORDS = 0.3
_CHARACTERS_READ = 2000


class Admission:
    """A caller's own threshold turns off the judging of relevance here, but not that of what is current."""

    def __init__(self, scope: RecallScope, need: Need, items: Sequence[Item], *, is_automatic: bool) -> None:
        self._need, self._is_automatic = need, is_automatic
        self._asks_back, self._subject_bits = need.recollects or need.looks_up, need.bits()
        self._best_cosine = max((item.cosine for item in items if not item.is_assistants), default=0)
        bare = [(item, item.message) for item in items if item.message and not (item.memories or item.is_assistants)]
        pending = runs.unfinished_among(scope.quoter.tx, {message.run_id for _, message in bare if message.run_id})
        self._unread = {item for item, message in bare if message.run_id is None or message.run_id in pending}
        """The user's messages that extraction has not read, in which anything may be a fact."""

    def may_admit(self, item: Item) -> bool:
        """Tell whether any passage of an item could be admitted, which spares splitting the others."""
        need = self._need
        if item in self._unread:
            return not _is_off_record(item.text)
        if not self._is_automatic:
            return True
        if item.is_assistants:
            return self._asks_back
        return self._asks_back or need.is_personal or bool(item.memories) or item.cosine >= _CLEAR_MESSAGE

    def refusals(self, passages: Sequence[Passage]) -> dict[Passage, Verdict]:
        """Return the reason for each passage that is left out."""
        refused = {passage: verdict for passage in passages if (verdict := self._refusal_of(passage))}
        need = self._need
        asks_who = need.bits(_PLAIN_SUBJECT) & _WHO and not (need.is_about_past or need.asks_for_everything)
        if self._is_automatic and (asks_who or not need.recollects):
            # The profile has most of what advice or "Where do I live?" needs, so a few of the rest are enough.
            most = _FEW_FOR_A_QUESTION if self._asks_back else _FEW
            judged = [passage for passage in passages if passage not in refused and self._is_understood(passage)]
            refused |= dict.fromkeys(sorted(judged, key=lambda passage: -passage.cosine)[most:], "outranked")
        return refused

    def _refusal_of(self, passage: Passage) -> Verdict | None:
        memory = passage.memory or passage.part_of
        return self._of_memory(passage, memory.standing) if memory else self._of_message(passage)

    def _is_understood(self, passage: Passage) -> bool:
        return passage.memory.standing.kind is not None if passage.memory else passage.item not in self._unread

    def _of_message(self, passage: Passage) -> Verdict | None:
        need, item, text = self._need, passage.item, passage.text
        is_clear = passage.cosine >= _CLEAR_MESSAGE or passage.keyword_share > _MOST_KEYWORDS
        if not self._is_automatic or (passage.needs and passage.needs.item is not item and self._asks_back):
            return None
        if item.is_assistants:
            is_looked_up = need.looks_up and is_clear and not filler.asks(text)
            return None if need.asks_the_assistant or is_looked_up else "not_asked_for"
        if item.is_in_role and not need.asks_the_assistant:
            return "not_asked_for"
        # Whether it was pasted is slow to tell, and often changes nothing.
        is_admitted, if_pasted = self._admits_own_words(passage, is_clear=is_clear), need.recollects and is_clear
        if is_admitted != if_pasted and passage.is_pasted:
            is_admitted = if_pasted
        return None if is_admitted else "not_asked_for"

    def _admits_own_words(self, passage: Passage, *, is_clear: bool) -> bool:
        need, item, text = self._need, passage.item, passage.text
        if item in self._unread or need.is_about_past:
            return True
        # The rest of a message is about the same thing as its memories.
        if need.lists_plans or any(memory.standing.is_guarded for memory in item.memories):
            return False
        # An old request comes only when asked about. It has no labels, and may be sensitive.
        if (filler.asks(text) or not self._asks_back) and not _OPENS_WITH_SELF.match(text):
            return False
        is_near = passage.cosine >= _NEAR or passage.keyword_share > _SOME_KEYWORDS
        # A statement that gave no memory may still be the one thing that an answer turns on.
        is_of_self = FIRST_PERSON.search(text) is not None
        is_needed = (is_near or is_of_self) if need.recollects else (need.is_personal and is_near and is_of_self)
        return is_clear or is_needed

    def _of_memory(self, passage: Passage, standing: Standing) -> Verdict | None:
        need, cosine = self._need, passage.cosine
        is_clear = cosine >= _CLEAR_MEMORY or passage.keyword_share > _MOST_KEYWORDS or not self._is_automatic
        is_near = is_clear or cosine >= _NEAR or passage.keyword_share > _SOME_KEYWORDS
        bears = standing.subject_bits & self._subject_bits or need.asks_for_everything
        is_asked_about = need.recollects and (bears or is_near or cosine >= _FAINT)
        # A faint match is often the answer if nothing matches better, and otherwise a needless disclosure.
        is_the_best = is_near and cosine >= self._best_cosine - _AS_GOOD
        is_plainly_asked_about = is_asked_about and (is_the_best or need.asks_for_everything)
        is_open = is_plainly_asked_about or need.names_speaker or not self._is_automatic
        is_open = is_open or (cosine >= VERY_NEAR and not need.recollects)
        if standing.is_sensitive and not (is_open or need.calls_for(standing.subject_bits)):
            return "sensitive"
        if standing.kind is None or need.is_about_past:
            return None
        if standing.has_lapsed and not (need.recollects and is_clear and not need.lists_plans):
            return "not_current"
        if need.lists_plans:
            # "Do I owe any money?" reads like a question about tasks, and has a subject of its own.
            is_on_subject = is_near and standing.subject_bits & need.bits(_PLAIN_SUBJECT)
            is_listed = standing.kind == "plan" or cosine >= _CLEAR_BESIDE_PLANS or is_on_subject
            return None if is_listed else "not_asked_for"
        is_needed = is_asked_about or (need.is_personal and cosine >= _NEAR)
        # Subjects cannot bring in the fainter matches of another language, so there the relevance floor decides alone.
        is_needed = is_needed or (need.is_foreign and (need.recollects or need.is_personal))
        return None if is_clear or is_needed else "below_floor"


def _is_off_record(message: str) -> bool:
    return any(forget_request(message[start:end]) for start, end in sentences.split(message[:_CHARACTERS_READ]))
