"""Logistic regression on a sentence's MiniLM embedding and its surface features. `make classifier` trains it.

Another embedder's vectors mean nothing to those weights, so a second set reads the surface features alone.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import Literal, NamedTuple

import numpy as np

from memorist.pipeline.rules.features import mentions_speaker, surface_features
from memorist.pipeline.rules.wording import plain_verdict
from memorist.providers.embedder import Vectors
from memorist.text.languages import is_english
from memorist.text.phrases import FIRST_PERSON, QUESTION_MARK, SURELY_ASKS

Task = Literal["sentences", "questions", "replies"]

DIMENSIONS = 384
WEIGHTS_FILE, SURFACE_WEIGHTS_FILE = "classifier.npz", "surface_classifier.npz"
NO_VECTOR: Vectors = np.zeros(0, np.float32)
KEPT_LABELS = ("fact", "instruction", "aside")
# The probabilities from which a sentence is kept. All are below a half, since losing a fact is the worse error.
KEEP_FROM = 0.22
KEEP_QUESTION_FROM = 0.4
KEEP_REPLY_FROM = 0.3
KEEP_LIKELY_FROM = 0.08
"""For what is seldom noise: a string that an application adds, and a long, friendly sentence about its speaker."""
_LONG_SENTENCE_WORDS = 6
# Chinese and Japanese ask by a last particle, and may then close with a full stop. A comma may follow a fact.
_ASKS_BY_PARTICLE = re.compile(r"[^，、,]*(?:[吗嗎]|(?:す|ん|た|う|の)か|っけ)[。.]?")


class Regression(NamedTuple):
    labels: list[str]
    rows: dict[str, int]
    """The row of `surface` for each feature."""
    surface: Vectors
    embedding: Vectors
    bias: Vectors

    def probabilities(self, text: str, vector: Vectors) -> dict[str, float]:
        rows = sorted(self.rows[feature] for feature in surface_features(text) if feature in self.rows)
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


class Classifier:
    """Judges sentences with the trained weights. `embed` must give MiniLM's vectors, or else be None."""

    def __init__(self, embed: Callable[[str], Vectors] | None, *, is_chat: bool = True) -> None:
        self._embed, self._is_chat = embed, is_chat

    def is_worth_keeping(self, sentence: str) -> bool:
        if (verdict := plain_verdict(sentence)) is not None:
            return verdict
        asks = QUESTION_MARK.search(sentence[-25:]) or (SURELY_ASKS.match(sentence) and not sentence.endswith("."))
        # This spares the embedding of most questions.
        if asks and not mentions_speaker(sentence):
            return False
        found = self._classify("sentences", sentence)
        # Beyond English, words alone find a fact in a question or a request only in a clear case.
        if self._embed is None and not is_english(sentence):
            if asks or sentence.startswith("¿") or _ASKS_BY_PARTICLE.fullmatch(sentence):
                return found["aside"] + found["instruction"] >= 0.5
            if self._is_chat and found["request"] >= 0.5:
                return False
        is_friendly = found["chatter"] > 0.5 and len(sentence.split()) >= _LONG_SENTENCE_WORDS
        is_likely = not self._is_chat or (is_friendly and FIRST_PERSON.search(sentence))
        threshold = KEEP_QUESTION_FROM if asks else KEEP_LIKELY_FROM if is_likely else KEEP_FROM
        return sum(found[label] for label in KEPT_LABELS) >= threshold

    def is_question(self, sentence: str) -> bool:
        # A bare phrase may be a search, which is no question that anyone answers.
        may_ask = not surface_features(sentence).isdisjoint({"WH", "YOU", "W_x"})
        return may_ask and self._classify("sentences", sentence)["question"] >= 0.5

    def is_personal(self, question: str) -> bool:
        return self._classify("questions", question)["personal"] >= KEEP_REPLY_FROM

    def is_answer(self, reply: str) -> bool:
        return self._classify("replies", reply)["answer"] >= KEEP_REPLY_FROM

    def _classify(self, task: Task, text: str) -> dict[str, float]:
        if self._embed is None:
            return load(task, SURFACE_WEIGHTS_FILE).probabilities(text, NO_VECTOR)
        return load(task).probabilities(text, self._embed(text))
