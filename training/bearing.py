"""Trains the map from a request to the direction of the facts that it needs, and writes it into the package.

For each request in `chats/`, the needed sentences should score highest among all that its user said. Their cosines with
the request and their subjects count too, as they do in a recall, so the map learns only what those miss.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memorist.pipeline.rules.classifier import Sample
from memorist.search.ranking import bearing
from memorist.search.ranking.weights import BEARING
from memorist.text.subjects import SUBJECTS, needed_for
from training import chats
from training.train import adam, embed, softmax

MAP = Path(bearing.__file__).with_name(bearing.MAP_FILE)
STEPS, LEARNING_RATE, PENALTY = 80, 0.15, 0.2
RANK = 24
"""How many directions are kept. More add nothing on users that were left out."""
_BIAS_INPUT = 0.5
_BEARS = np.array([[other in needed_for(subject) for other in SUBJECTS] for subject in SUBJECTS], np.float32)


class Lesson(NamedTuple):
    """One user's requests and sentences. The last two have a row for each request, and a column for each sentence."""

    requests: np.ndarray
    sentences: np.ndarray
    scores_without_map: np.ndarray
    is_needed: np.ndarray


def lesson_of(user):
    texts, marks = zip(*chats.sentences_of(user), strict=True)
    asked = [request for request in user.requests if request.needed]
    requests, sentences = np.array([embed(one.text) for one in asked]), np.array(list(map(embed, texts)))
    subjects = _subjects([one.text for one in asked]) @ _BEARS @ _subjects(texts).T
    return Lesson(
        np.column_stack([requests, np.full(len(asked), _BIAS_INPUT, np.float32)]),
        sentences,
        BEARING["meaning"] * requests @ sentences.T + BEARING["subject"] * subjects,
        np.array([[any(mark in one.needed for mark in own) for own in marks] for one in asked], np.float32),
    )


def _subjects(texts):
    chances = (Sample(text, embed(text)).probabilities("subjects") for text in texts)
    return np.array([[found.get(name, 0) for name in SUBJECTS] for found in chances], np.float32)


def fit(users):
    """Return the arrays of the map, by a softmax over each user's sentences with an L2 penalty."""
    lessons = list(map(lesson_of, users))

    def gradient(weights):
        total = PENALTY * weights
        for requests, sentences, scores, is_needed in lessons:
            expected = softmax(scores + requests @ weights @ sentences.T) * is_needed.sum(axis=1, keepdims=True)
            total += requests.T @ ((expected - is_needed) @ sentences)
        return total

    weights = adam(gradient, (lessons[0].requests.shape[1], lessons[0].sentences.shape[1]), STEPS, LEARNING_RATE)
    left, sizes, right = np.linalg.svd(weights[:-1])
    return {"down": left[:, :RANK] * sizes[:RANK], "up": right[:RANK], "bias": weights[-1] * _BIAS_INPUT}


def digest():
    """Hash what the map is made from, so that a test can tell when it is stale."""
    settings = STEPS, LEARNING_RATE, PENALTY, RANK, BEARING["meaning"], BEARING["subject"]
    return hashlib.sha256(ascii((chats.users(), settings)).encode()).hexdigest()


if __name__ == "__main__":
    arrays = {name: array.astype("<f2") for name, array in fit(chats.users()).items()}
    np.savez_compressed(MAP, digest=np.frombuffer(digest().encode(), np.uint8), **arrays)
    print(f"Wrote {MAP.stat().st_size:,} bytes to {MAP}")
