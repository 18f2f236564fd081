"""Logistic regression on a sentence's MiniLM embedding and its surface features. `make classifier` trains it.

Another embedder's vectors mean nothing to those weights, so a second set reads the surface features alone.
"""

import re
from collections.abc import Callable
from copy import copy
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Literal, NamedTuple, Self

import numpy as np

from memorist.pipeline.rules.features import mentions_speaker, surface_features
from memorist.pipeline.rules.instructions import is_standing_instruction
from memorist.pipeline.rules.wording import (
    is_request,
    may_correct,
    may_stand,
    plain_verdict,
    says_it_stands,
)
from memorist.providers.embedder import Vectors
from memorist.search.encoding import BUILT_IN_DIMENSIONS, Encoder, unpacked
from memorist.text.languages import is_english
from memorist.text.phrases import FIRST_PERSON, LEAD_IN, QUESTION_MARK, SURELY_ASKS, pattern, without_lead_in

Task = Literal[
    "sentences",
    "questions",
    "replies",
    "kinds",
    "subjects",
    "changes",
    "needs",
    "forgetting",
    "instructions",
    "privacy",
]

WEIGHTS_FILE, SURFACE_WEIGHTS_FILE = "classifier.npz", "surface_classifier.npz"
NO_VECTOR: Vectors = np.zeros(0, np.float32)
# The probabilities from which a sentence is kept. All are below a half, since losing a fact is the worse error.
KEEP_FROM = 0.18
KEEP_QUESTION_FROM = 0.4
KEEP_REPLY_FROM = 0.3
KEEP_LIKELY_FROM = 0.05
"""For what is seldom noise: a string that an application adds, and a long, friendly sentence about its speaker."""
KEEP_IN_WORK_FROM = 0.9
"""For a message that sets a piece of work, in which "I have a table of orders" tells nothing about the speaker."""
_LITTLE_WORK, _MUCH_WORK = 0.25, 0.3
_QUESTION_AS_WORK = 0.8
_UNASKED_WORK, _REQUEST_FROM = 0.4, 0.3
_SENTENCES_IN_A_REMARK = 2
_SHARE_IN_A_REMARK = 0.3
_CORRECTION_FROM = 0.35
_LONG_SENTENCE_WORDS = 6
_OPENS_WITH_SELF = pattern(
    rf"{LEAD_IN}(?:(?:today|yesterday|recently|(?:last|this) \w+),? )?(?:i|we)\b"
    r"(?!(?: would|'d) like| need (?!to)| want (?:you|an?|the|to (?:write|make|create))\b)"
)
_OPENS_WITH_VERB = re.compile(r"(?i)(?:is|are|does) (?!an? |also |not |allergic |\w+ing )\w+ \w")
# Chinese and Japanese ask by a last particle, and may then close with a full stop. A comma may follow a fact.
_ASKS_BY_PARTICLE = re.compile(r"[^，、,]*(?:[吗嗎]|(?:す|ん|た|う|の)か|っけ)[。.]?")


class Regression(NamedTuple):
    labels: list[str]
    rows: dict[str, int]
    """The row of `surface` for each feature."""
    surface: Vectors
    embedding: Vectors
    bias: Vectors

    def probabilities(self, features: set[str], vector: Vectors) -> dict[str, float]:
        rows = sorted(map(self.rows.__getitem__, self.rows.keys() & features))
        scores = self.bias + vector @ self.embedding + self.surface[rows].sum(axis=0)
        odds = np.exp(scores - scores.max())
        return dict(zip(self.labels, (odds / odds.sum()).tolist(), strict=True))


@cache
def load(task: Task, file: str = WEIGHTS_FILE) -> Regression:
    """Read one task's weights from the package."""
    with np.load(BytesIO(files(__package__).joinpath(file).read_bytes())) as stored:
        labels, features = (stored[f"{task}.{name}"].tobytes().decode().split("\n") for name in ("labels", "features"))
        weights = (stored[f"{task}.{name}"].astype(np.float32) for name in ("surface", "embedding", "bias"))
        return Regression(labels, {feature: row for row, feature in enumerate(features)}, *weights)


class Sample:
    """A text as the classifier sees it. `vector` is MiniLM's, or else None."""

    def __init__(self, text: str, vector: Vectors | None) -> None:
        self.text, self._features, self._vector = text, surface_features(text), vector

    def probabilities(self, task: Task) -> dict[str, float]:
        if self._vector is None:
            return load(task, SURFACE_WEIGHTS_FILE).probabilities(self._features, NO_VECTOR)
        return load(task).probabilities(self._features, self._vector)


def mean_vector(encoder: Encoder, vectors: bytes | None) -> Vectors | None:
    """Return the classifier's vector for a stored text, if the embedder is the one that it was trained on."""
    if not (encoder.is_built_in and vectors):
        return None
    return np.asarray(unpacked(vectors).reshape(-1, BUILT_IN_DIMENSIONS).mean(axis=0))


class Classifier:
    """Judges sentences with the trained weights. `embed` must give MiniLM's vectors, or else be None."""

    def __init__(self, embed: Callable[[str], Vectors | None] | None, *, is_chat: bool = True) -> None:
        self._embed, self._is_chat = embed, is_chat
        self._samples: dict[str, Sample] = {}
        self._work, self._only_tells = 0.0, False

    def within(self, sentences: list[str], *, has_paste: bool) -> Self:
        """Return the judge for one message. The more that it sets a piece of work, the clearer a fact in it must be."""
        if not self._is_chat:
            return self
        judge = copy(self)
        shares = [self._share_of_work(sentence) for sentence in sentences] + [1.0] * has_paste
        # "I have an iPhone 12" sets the scene only where something is asked.
        judge._only_tells = not has_paste and len(sentences) <= _SENTENCES_IN_A_REMARK
        judge._only_tells &= all(
            opens_with_self(sentence) or not share > 0.1 for sentence, share in zip(sentences, shares, strict=False)
        )
        judge._work = 0 if judge._only_tells else sum(shares) / max(len(shares), 1)
        # A story has sentences like those of a task's background, and asks for nothing.
        if judge._work > _LITTLE_WORK and not (has_paste or any(map(self._sets_work, sentences))):
            judge._work *= _UNASKED_WORK
        return judge

    def _sets_work(self, sentence: str) -> bool:
        if plain_verdict(sentence) is not None:
            return False
        return _asks(sentence) or self._classify("sentences", sentence)["request"] >= _REQUEST_FROM

    def _share_of_work(self, sentence: str) -> float:
        """Score how far a sentence sets work whose answer is the same for anyone. A request for advice does not."""
        if plain_verdict(sentence) is not None or self._states_instruction(sentence):
            return 0
        if _only_asks(sentence):
            return _QUESTION_AS_WORK * Sample(sentence, None).probabilities("needs")["general"]
        found, is_general = self._classify("sentences", sentence), self._classify("needs", sentence)["general"]
        return found["material"] + _QUESTION_AS_WORK * is_general * (found["request"] + found["question"])

    def is_worth_keeping(self, sentence: str) -> bool:
        if (verdict := plain_verdict(sentence)) is not None:
            return verdict
        if self.is_instruction(sentence):
            return True
        if _only_asks(sentence):
            return False
        asks, found = _asks(sentence), self._classify("sentences", sentence)
        # Beyond English, words alone find a fact in a question or a request only in a clear case.
        if self._embed is None and not is_english(sentence):
            if asks or sentence.startswith("¿") or _ASKS_BY_PARTICLE.fullmatch(sentence):
                return found["aside"] + found["instruction"] >= 0.5
            if self._is_chat and found["request"] >= 0.5:
                return False
        is_friendly = found["chatter"] > 0.5 and len(sentence.split()) >= _LONG_SENTENCE_WORDS
        is_likely = not self._is_chat or (is_friendly and FIRST_PERSON.search(sentence))
        threshold = KEEP_QUESTION_FROM if asks else KEEP_LIKELY_FROM if is_likely else KEEP_FROM
        threshold += (KEEP_IN_WORK_FROM - threshold) * min(max(self._work - _LITTLE_WORK, 0) / _MUCH_WORK, 1)
        worth = found["fact"] + found["aside"] + found["instruction"] * may_stand(sentence)
        # An application's string may be a lesson in the form of a command: "Retry an upload once."
        if not (self._is_chat or asks or is_request(sentence)):
            worth += found["request"] + found["instruction"]
        # "I walked" is chatter in the middle of a story, and news when it is all that is said.
        if (self._only_tells or not self._is_chat) and opens_with_self(sentence):
            others = found["chatter"] + found["material"] + found["request"] * self.is_task(sentence)
            worth += _SHARE_IN_A_REMARK * others
        return worth >= threshold

    def is_instruction(self, sentence: str) -> bool:
        # The rules of a long piece of work are for that work alone.
        return self._is_chat and self._work < _LITTLE_WORK + _MUCH_WORK and self._states_instruction(sentence)

    def _states_instruction(self, sentence: str) -> bool:
        return says_it_stands(sentence) and is_standing_instruction(
            sentence, lambda task: self._classify(task, sentence)
        )

    def is_task(self, sentence: str) -> bool:
        return self._classify("kinds", sentence)["task"] >= 0.5

    def is_correction(self, sentence: str) -> bool:
        return may_correct(sentence) and self._classify("changes", sentence)["correction"] >= _CORRECTION_FROM

    def is_question(self, sentence: str) -> bool:
        # A bare phrase may be a search, which is no question that anyone answers.
        may_ask = not surface_features(sentence).isdisjoint({"WH", "YOU", "W_x"})
        return may_ask and self._classify("sentences", sentence)["question"] >= 0.5

    def is_personal(self, question: str) -> bool:
        return self._classify("questions", question)["personal"] >= KEEP_REPLY_FROM

    def is_answer(self, reply: str) -> bool:
        return self._classify("replies", reply)["answer"] >= KEEP_REPLY_FROM

    def _classify(self, task: Task, text: str) -> dict[str, float]:
        if text not in self._samples:
            self._samples[text] = Sample(text, self._embed and self._embed(text))
        return self._samples[text].probabilities(task)


def opens_with_self(sentence: str) -> bool:
    """Tell whether a sentence opens with "I" or "we", and neither asks a question nor sets work."""
    return _OPENS_WITH_SELF.match(without_lead_in(sentence)) is not None and not _asks(sentence)


def _asks(sentence: str) -> bool:
    opens_so = SURELY_ASKS.match(sentence) or _OPENS_WITH_VERB.match(sentence)
    return bool(QUESTION_MARK.search(sentence[-25:]) or (opens_so and not sentence.endswith(".")))


def _only_asks(sentence: str) -> bool:
    """Tell a question that can hold no fact, which spares the embedding of most questions."""
    return _asks(sentence) and not mentions_speaker(sentence)
