"""Trains the built-in classifiers on their examples, and writes their weights into the package."""

import argparse
import hashlib
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import get_args

import numpy as np

from memorist.pipeline.rules.classifier import NO_VECTOR, Regression, Task
from memorist.pipeline.rules.features import surface_features
from memorist.providers.minilm import load_minilm
from memorist.text.phrases import without_lead_in
from training.examples import SURFACE_WEIGHTS, WEIGHTS, Example, examples_of, variants

STEPS = 120
LEARNING_RATE = 0.1
PENALTY = 6.0
# A unit vector's components are small beside features of 0 or 1. Scaling them up lessens their penalty.
EMBEDDING_SCALE = 4.0
EMBEDDING_SCALES = {"subjects": 7.0, "privacy": 7.0}
FEWEST_USES = {"sentences": 2, "kinds": 2, "changes": 2, "instructions": 2, "privacy": 2}
"""A feature must be in more examples than this, which keeps the weights small."""
# There are far more examples of facts than a chat has facts, so they count for less.
LABEL_WEIGHTS = {"sentences": {"fact": 0.35, "instruction": 0.6}}
# A sentence from a chat has no variants, and counts for as much as those would. But chats leave so many true remarks
# unmarked that, at that weight, plain facts would be dropped.
CHAT_WEIGHT = 3.0
CHAT_WEIGHTS = {"sentences": 1.2}
FOLDS = 5


def tasks_of(weights):
    """Requests to forget are told by their words alone, so that every embedder finds the same ones."""
    return [task for task in get_args(Task) if task != "forgetting" or weights == SURFACE_WEIGHTS]


features_of = cache(surface_features)


@cache
def embed(text):
    return load_minilm().embed([text])[0].mean(axis=0)


def vector_for(text, weights):
    return embed(without_lead_in(text)) if weights == WEIGHTS else NO_VECTOR


def in_pairs(examples):
    """Join chatter two by two, as in "Hi, good morning". Neighbours in its file are mostly in one language."""
    chatter = [each.text for each in examples if each.label == "chatter"]
    return [Example(f"{one.rstrip('.!。！')}, {other}", "chatter") for one, other in pairwise(chatter)][::3]


def fit(task, examples, file=WEIGHTS):
    """Fit a multinomial logistic regression with an L2 penalty."""
    examples = examples + in_pairs(examples)
    labels = sorted({label for example in examples for label in example.label.split("|")})
    seen = Counter(name for each in examples for name in set().union(*map(features_of, variants(each))))
    if task == "subjects":  # Grammar says nothing of the subject.
        seen = {name: count for name, count in seen.items() if name.isalpha() and name == name.lower()}
    rows = {
        name: row
        for row, name in enumerate(sorted(name for name, count in seen.items() if count > FEWEST_USES.get(task, 1)))
    }
    texts, sources = zip(*((text, each) for each in examples for text in variants(each)), strict=True)
    weight_of = LABEL_WEIGHTS.get(task, {}).get
    scale = EMBEDDING_SCALES.get(task, EMBEDDING_SCALE)
    allowed = np.array([[label in each.label.split("|") for label in labels] for each in sources])
    dense = np.array([[*vector_for(text, file) * scale, 1] for text in texts], np.float32)
    shares = np.array(
        [[CHAT_WEIGHTS.get(task, CHAT_WEIGHT) if each.is_from_chat else weight_of(each.label, 1)] for each in sources],
        np.float32,
    )
    # The surface features are sparse: a pair for each one that a text has.
    pairs = [(at, rows[name]) for at, text in enumerate(texts) for name in sorted(features_of(text) & rows.keys())]
    text_at, row_at = np.array(pairs).T

    def gradient(weights):
        scores = dense @ weights[len(rows) :] + _summed(weights[row_at], text_at, len(texts))
        errors = (softmax(scores) - softmax(np.where(allowed, scores, -np.inf))) * shares
        return np.vstack([_summed(errors[text_at], row_at, len(rows)), dense.T @ errors]) + PENALTY * weights

    weights = adam(gradient, (len(rows) + dense.shape[1], len(labels)), STEPS, LEARNING_RATE)
    return Regression(labels, rows, weights[: len(rows)], weights[len(rows) : -1] * scale, weights[-1])


def adam(gradient_at, shape, steps, first_rate):
    """Return the weights that full-batch Adam reaches from zero, with a rate that falls to nothing."""
    weights, mean, square = np.zeros((3, *shape), np.float32)
    for step in range(1, steps + 1):
        gradient, rate = gradient_at(weights), first_rate * (1 - step / steps)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return weights


def softmax(scores):
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _summed(values, groups, count):
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1, dtype=np.float32)


def digest(weights=WEIGHTS):
    """Hash all that the weights are made from, so that a test can tell when they are stale."""
    examples = [each for task in tasks_of(weights) for each in examples_of(task, weights)]
    inputs = [(each.label, text, sorted(features_of(text))) for each in examples for text in variants(each)]
    settings = (
        load_minilm().name,
        STEPS,
        LEARNING_RATE,
        PENALTY,
        EMBEDDING_SCALE,
        EMBEDDING_SCALES,
        FEWEST_USES,
        LABEL_WEIGHTS,
        CHAT_WEIGHT,
        CHAT_WEIGHTS,
    )
    return hashlib.sha256(ascii((inputs, settings)).encode()).hexdigest()


def write_weights(weights):
    arrays = {"digest": _as_array([digest(weights)])}
    for task in tasks_of(weights):
        fitted = fit(task, examples := examples_of(task, weights), weights)
        arrays |= {f"{task}.labels": _as_array(fitted.labels), f"{task}.features": _as_array(fitted.rows)}
        for name in ("surface", "embedding", "bias"):
            arrays[f"{task}.{name}"] = rounded(getattr(fitted, name))
        print(f"{task}: {len(examples):,} examples, {len(fitted.rows):,} surface features")
    np.savez_compressed(weights, **arrays)
    print(f"Wrote {weights.stat().st_size:,} bytes to {weights}")


def rounded(weights):
    """Drop the digits that change no result, so that the file compresses. A browser downloads it."""
    return (np.round(weights * 128) / 128).astype("<f2")


def _as_array(lines):
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def cross_validate(weights):
    """Print the share of each label's examples that get it from weights that were fitted without them."""
    for task in tasks_of(weights):
        examples, right = examples_of(task, weights), Counter()
        for fold in range(FOLDS):
            fitted = fit(task, [each for at, each in enumerate(examples) if at % FOLDS != fold], weights)
            for text, label, _ in examples[fold::FOLDS]:
                found = fitted.probabilities(features_of(text), vector_for(text, weights))
                right[label] += max(found, key=found.get) in label.split("|")
        for label, count in Counter(each.label for each in examples).items():
            print(f"{task:10} {label:15} {right[label] / count:6.1%} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="score each task in five folds; write nothing")
    parser.add_argument("--surface", action="store_true", help="only the classifier that reads no embedding")
    arguments = parser.parse_args()
    for file in [SURFACE_WEIGHTS] if arguments.surface else [WEIGHTS, SURFACE_WEIGHTS]:
        print(file.name)
        (cross_validate if arguments.cross_validate else write_weights)(file)
