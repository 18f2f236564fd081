"""Puts another embedder's cosines on the scale of the built-in one, which the relevance floor's numbers are in.

Unrelated texts have a cosine of 0.05 in MiniLM, and of 0.7 in E5. So an embedder is given sample texts that are
unrelated, and its cosines are shifted and stretched until those have the mean and the deviation that they have in
MiniLM. Each language is measured by itself, since a model finds any two texts alike in a language that it barely knows.

Some texts are also near to every question: in E5, by more than an answer is to its own. So the mean of the sample
questions is subtracted from a query's vector, which takes that share out of each of its cosines.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from memorist.providers.embedder import Vectors
from memorist.text.languages import is_english

Cosines = TypeVar("Cosines", float, NDArray[np.float64], NDArray[np.floating[Any]])

_QUESTIONS_IN_A_LANGUAGE = 12
# What the English samples measure in MiniLM: between a question and a statement, and between two statements.
_MINILM_MEAN, _MINILM_DEVIATION, _MINILM_STATEMENTS_MEAN = 0.054, 0.061, 0.085
# How much of a query's nearness to all statements is taken out. Not all: a question about the user is rightly nearer.
_QUERY_BIAS_SHARE = 0.25
# Below this, the cosines differ by little more than the rounding of stored vectors.
_LEAST_DEVIATION = 0.001


class Scale(NamedTuple):
    """Converts between an embedder's own cosines and MiniLM's. The default changes nothing."""

    offset: float = 0
    slope: float = 1
    shift: float = 0
    """What subtracting the mean question from the query takes from a typical cosine."""

    def calibrated(self, cosines: Cosines) -> Cosines:
        return cosines if self == UNCHANGED else (cosines - self.offset) / self.slope

    def raw(self, calibrated: float) -> float:
        return calibrated * self.slope + self.offset + self.shift


UNCHANGED = Scale()


@dataclass(frozen=True)
class Calibration:
    """What an embedder makes of the samples. Each array has a row for each language, and English comes first."""

    question_centres: NDArray[np.float64]
    statement_centres: NDArray[np.float64]
    means: NDArray[np.float64]
    """The mean cosine of a question and a statement."""
    deviations: NDArray[np.float64]
    """Their standard deviation, once corrected."""
    statement_means: NDArray[np.float64]
    """The mean cosine of two statements."""

    @classmethod
    def measure(
        cls, embed_queries: Callable[[list[str]], list[Vectors]], embed: Callable[[list[str]], list[Vectors]]
    ) -> "Calibration | None":
        """Embed the samples. Return None if the embedder gives them all nearly the same cosine."""
        languages = [paragraph.splitlines() for paragraph in samples().split("\n\n")[1:]]
        questions = _by_language(embed_queries, [lines[:_QUESTIONS_IN_A_LANGUAGE] for lines in languages])
        statements = _by_language(embed, [lines[_QUESTIONS_IN_A_LANGUAGE:] for lines in languages])
        cosines = questions @ statements.mT
        statement_means = (statements @ statements.mT)[:, ~np.eye(statements.shape[1], dtype=bool)].mean(axis=1)
        if np.ptp(cosines.mean(axis=(1, 2))) < cosines.std() / 2:
            # This model treats all languages alike, so they are measured as one.
            questions, statements = (vectors.reshape(1, -1, vectors.shape[2]) for vectors in (questions, statements))
            statement_means = statement_means.mean(keepdims=True)
        asked, stated = questions.mean(axis=1), statements.mean(axis=1)
        corrected = (questions - asked[:, None]) @ (statements - _QUERY_BIAS_SHARE * stated[:, None]).mT
        if (deviations := corrected.std(axis=(1, 2)))[0] < _LEAST_DEVIATION:
            return None
        return cls(asked, stated, np.vecdot(asked, stated), np.maximum(deviations, _LEAST_DEVIATION), statement_means)

    def applied_to(self, query: str, vector: Vectors, *, corrects: bool) -> tuple[Vectors, Scale]:
        """Return the vector to compare with stored texts, and the scale of the results.

        Both are for the language whose questions the query is nearest to. Without `corrects`, the vector is unchanged.
        """
        # A foreign name is enough to draw an English query's vector towards another language.
        language = 0 if is_english(query) else _nearest(self.question_centres, vector)
        mean, slope = float(self.means[language]), float(self.deviations[language]) / _MINILM_DEVIATION
        if not corrects:
            return vector, Scale(mean - _MINILM_MEAN * slope, slope)
        centred = vector - self.question_centres[language]
        bias = _QUERY_BIAS_SHARE * float(centred @ self.statement_centres[language])
        return centred.astype(np.float32), Scale(bias - _MINILM_MEAN * slope, slope, mean)

    def scale_near(self, statement: Vectors) -> Scale:
        """Return the scale of the cosines between a stored text and others, on which equal texts still have 1."""
        language = _nearest(self.statement_centres, statement[: self.statement_centres.shape[1]])
        slope = max(1 - float(self.statement_means[language]), _LEAST_DEVIATION) / (1 - _MINILM_STATEMENTS_MEAN)
        return Scale(1 - slope, slope)


@cache
def samples() -> str:
    return files(__package__).joinpath("calibration.txt").read_text("utf-8")


def _by_language(embed: Callable[[list[str]], list[Vectors]], languages: list[list[str]]) -> NDArray[np.float64]:
    vectors = [windows[0] for windows in embed([text for texts in languages for text in texts])]
    return np.array(vectors, np.float64).reshape(len(languages), len(languages[0]), -1)


def _nearest(centres: NDArray[np.float64], vector: Vectors) -> int:
    return int(np.linalg.norm(centres - vector, axis=1).argmin())
