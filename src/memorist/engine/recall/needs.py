"""Works out what a message needs from memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from memorist.engine.recall.filler import is_small_talk
from memorist.engine.recall.follow_ups import Reading, accepts_offer, in_conversation, own_words, recent_turns
from memorist.engine.services import Caller, Services
from memorist.models.recall import RecallRequest
from memorist.pipeline.rules.wording import is_request
from memorist.search.encoding import Query
from memorist.search.index.segment import Mask
from memorist.search.ranking.bearing import needed_direction
from memorist.text.dates import looks_back
from memorist.text.languages import is_english
from memorist.text.mentions import Mentions
from memorist.text.phrases import FIRST_PERSON, is_plain_question, pattern
from memorist.text.small_talk import opens_chat
from memorist.text.subjects import SENSITIVE_BITS, bits_of, relatives_in

_BEARS_FROM, _CLEARLY_BEARS_FROM = 0.2, 0.4
_RECOLLECTS_FROM, _ADVICE_FROM, _TASKS_FROM, _GREETS_FROM = 0.3, 0.15, 0.45, 0.5
_GENERAL_FROM = 0.85
_WORDS_IN_A_SEARCH = 3
_LOOKS_UP = pattern(r"\b(?:what|where|when|who|which)\b[^.?!]{0,30}\b(?:the|my|our)\b")
_ASKS_TO_MAKE = pattern(r"\W*(?:make|write)(?! .*\b(?:to.?do|tasks|my list))")
_ASKS_BACK = pattern(
    r"\b(?:remind me (?:wh|how|of)|do you remember|(?:how (?:many|much|long|often)|when|where|which|who)\b[^.?!]{0,60}"
    r"\b(?:did|have|had|was|were|am|do) (?:i|we)\b(?! need| have to| get))"
)
_ABOUT_THE_PAST = pattern(
    r"\b(?:used? to|before|previous\w*|former\w*|earlier|old|ex|originally|initially|first|ago|ever|history|changed"
    r"|so far|total|altogether|how (?:many|much|long|often)|had)\b"
)


class Need(NamedTuple):
    """What a message asks of memory. Several of these can hold at once."""

    subjects: dict[str, float]
    """For each subject, the chance that facts about it bear on the message."""
    recollects: bool = False
    """It asks what was said, or for a fact about the user."""
    is_personal: bool = False
    """It asks for advice, a plan or a piece of writing, which depends on who the user is."""
    is_general: bool = False
    """Its answer is surely the same for anyone, even if it is worded like "When should I use a colon?"."""
    greets: bool = False
    lists_plans: bool = False
    is_about_past: bool = False
    looks_up: bool = False
    """It asks for a particular thing, such as "the booking code", which the assistant may have given."""
    names_speaker: bool = False
    asks_the_assistant: bool = False
    asks_for_everything: bool = False
    is_foreign: bool = False
    """It is in another language than English, which the embedder may know better than the classifier of subjects."""
    is_unsure: bool = False
    """It is a question in another language than English, whose purpose the classifier often mistakes."""

    def bits(self, least: float = _BEARS_FROM) -> int:
        """Return the subjects that bear on the message, as a memory's `subject_bits` has them."""
        return bits_of(" ".join(name for name, chance in self.subjects.items() if chance >= least))

    def calls_for(self, subject_bits: ArrayLike) -> Mask:
        """Tell whether the message bears on what makes each memory sensitive, and not merely on whom it is about."""
        # Health bears a little on most requests, and a diagnosis is the most private of facts.
        wanted = self.bits(_CLEARLY_BEARS_FROM)
        if not self.recollects:  # A question with one answer needs less around it than advice does.
            wanted |= self.bits() & ~bits_of("health")
        bits = np.asarray(subject_bits, np.int64)  # The default has only 32 bits in a browser.
        is_called_for: Mask = (bits & SENSITIVE_BITS & wanted) > 0
        return is_called_for

    def given(self, mentions: Mentions) -> "Need":
        """Add what the wording leaves no doubt about."""
        text, asks_back = mentions.in_first_person, mentions.asks_the_assistant or mentions.asks_for_period
        # In doubt, the relevance floor decides alone, as it does for a question about the user.
        recollects = not mentions.asks_for_advice if self.is_unsure else self.recollects
        recollects = recollects or asks_back or bool(mentions.speakers) or mentions.asks_for_everything
        recollects = recollects or (_ASKS_BACK.search(text) is not None and not mentions.asks_for_advice)
        asks_for_advice = mentions.asks_for_advice and not (recollects or self.is_general)
        is_past = asks_back or (looks_back(text) and not self.lists_plans)
        is_past = is_past or bool(mentions.speakers or _ABOUT_THE_PAST.search(text))
        is_search = len(text.split()) <= _WORDS_IN_A_SEARCH and not (is_plain_question(text) or is_request(text))
        names_a_thing = (is_search or _LOOKS_UP.search(text) is not None) and not mentions.asks_for_advice
        return self._replace(
            subjects=self.subjects | dict.fromkeys(relatives_in(text) if recollects else (), 1),
            recollects=recollects,
            is_personal=(self.is_personal and not self.is_unsure) or asks_for_advice,
            lists_plans=self.lists_plans and not (mentions.speakers or _ASKS_TO_MAKE.match(text)),
            is_about_past=recollects and is_past,
            looks_up=names_a_thing or (recollects and (is_past or not FIRST_PERSON.search(text))),
            names_speaker=bool(mentions.speakers),
            asks_the_assistant=mentions.asks_the_assistant,
            asks_for_everything=mentions.asks_for_everything,
        )


class Question(NamedTuple):
    """The message that a recall is for."""

    text: str
    """The user's own words in it."""
    query: Query
    need: Need
    is_searched: bool
    """False for small talk, and for no text at all."""


def read_question(services: Services, caller: Caller, request: RecallRequest) -> Question:
    """Embed and classify a recall's query. No transaction is open while the embedder runs."""
    encoder, text, turns = services.encoder, own_words(request.text), recent_turns(services, caller, request)
    accepts = accepts_offer(text, turns)
    if not text.strip() or (request.min_similarity == "auto" and is_small_talk(text) and not accepts):
        greets = not turns and opens_chat(text)
        return Question(text, encoder.query(text, "bm25"), Need({}, greets=greets), is_searched=False)
    own = Reading.of(encoder, text, encoder.query(text, "hybrid", request.min_similarity))
    query, purposes, subjects, _ = in_conversation(encoder, own, turns, follows=accepts or own.is_follow_up)
    # A chat of nothing but follow-ups may well be a personal one.
    in_doubt = purposes["followup"] if turns else 0
    need = Need(
        subjects,
        recollects=purposes["recollection"] >= _RECOLLECTS_FROM,
        is_personal=purposes["advice"] + in_doubt >= _ADVICE_FROM,
        is_general=purposes["general"] >= _GENERAL_FROM and is_english(text),
        greets=purposes["greeting"] >= _GREETS_FROM and not turns,
        lists_plans=purposes["tasks"] >= _TASKS_FROM,
        is_foreign=encoder.calibration is not None and not is_english(text),
        is_unsure=not (is_english(text) or own.is_follow_up) and is_plain_question(text),
    )
    if encoder.is_built_in and query.vector is not None:
        query = query._replace(needed_direction=needed_direction(query.vector))
    return Question(text, query, need, is_searched=True)
