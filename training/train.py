"""Trains the built-in extractor's classifier, and writes its weights into the package.

Each folder of text files is a task, each file in it a label, and each line an example. `statements` and `requests` have
tables, whose columns label each line for several tasks. All are model-written and model-labelled.
`other-languages` has more sentences, for the classifier that reads no embedding and so has only their words to go by.
"""

import argparse
import hashlib
import random
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from memorist.pipeline.rules import classifier
from memorist.pipeline.rules.classifier import NO_VECTOR, Regression, Task
from memorist.pipeline.rules.features import surface_features
from memorist.providers.minilm import load_minilm
from memorist.text.phrases import without_lead_in

FOLDER = Path(__file__).parent
WEIGHTS = Path(classifier.__file__).with_name(classifier.WEIGHTS_FILE)
SURFACE_WEIGHTS = WEIGHTS.with_name(classifier.SURFACE_WEIGHTS_FILE)

STEPS = 120
LEARNING_RATE = 0.1
PENALTY = 6.0
# A unit vector's components are small beside features of 0 or 1. Scaling them up lessens their penalty.
EMBEDDING_SCALE = 4.0
EMBEDDING_SCALES = {"subjects": 7.0}
FEWEST_USES = {"sentences": 2, "kinds": 2, "changes": 2, "rules": 2}
"""A feature must be in more examples than this, which keeps the weights small."""
# There are far more examples of facts than a chat has facts, so they count for less.
LABEL_WEIGHTS = {"sentences": {"fact": 0.35, "instruction": 0.6}}
FOLDS = 5

# People put these around any kind of sentence, so they must not decide its label.
OPENERS = [
    "lol ",
    "ok so ",
    "yeah ",
    "haha ",
    "oh ",
    "hey ",
    "btw ",
    "Well, ",
    "Wow, ",
    "Thanks, ",
    "Oh, and ",
    "Also, ",
]
CLOSERS = [" lol", " haha", " tho", " btw", " :)", "!", ", Sam!", ", thanks."]


class Example(NamedTuple):
    text: str
    label: str


def tasks_of(weights):
    """Requests to forget are told by their words alone, so that every embedder finds the same ones."""
    return [task for task in get_args(Task) if task != "forgetting" or weights == SURFACE_WEIGHTS]


def table(folder):
    lines = (line for path in sorted((FOLDER / folder).glob("*.tsv")) for line in path.read_text("utf-8").splitlines())
    return [line.split("\t") for line in lines if line]


def examples_of(task, weights=WEIGHTS):
    statements, requests = table("statements"), table("requests")
    told = [row for row in statements if row[2] != "correction"]
    from_tables = {
        "kinds": [(text, kind) for kind, _, _, text in told],
        "subjects": [(row[-1], row[1]) for row in told + [row for row in requests if row[0] != "followup"]],
        "changes": [(text, change) for _, _, change, text in statements],
        "needs": [(text, need) for need, _, text in requests],
        "sentences": [(text, "instruction" if kind == "instruction" else "fact") for kind, _, _, text in told],
    }
    paths = sorted((FOLDER / task).glob("*.txt"))
    if (task, weights) == ("sentences", SURFACE_WEIGHTS):
        paths += sorted((FOLDER / "other-languages").glob("*.txt"))
    lines = [(line, path.stem) for path in paths for line in path.read_text("utf-8").splitlines() if line]
    if task == "kinds":
        lines += [example for example in examples_of("sentences") if example.label == "instruction"]
    if task == "rules":
        sentences = examples_of("sentences", weights)
        lines += [(text, "standing" if label == "instruction" else "other") for text, label in sentences]
    return [Example(*pair) for pair in dict.fromkeys([*lines, *from_tables.get(task, [])])]


def variants(text):
    """Return a sentence as written, as it is typed in a chat, and with a filler word or a typo."""
    chance = random.Random(text)
    bare = re.sub(r"[.,!?'’¿¡。！？،؟।]", "", text).lower().strip() or text
    if not text.isascii():
        return [text, bare]
    at = chance.randrange(len(bare))
    misspelt = bare[:at] + bare[at + 1 :] if len(bare) > 15 else bare
    closed = text if text.endswith("?") else text.rstrip(".!") + chance.choice(CLOSERS)
    return [text, misspelt, chance.choice([chance.choice(OPENERS) + text, closed])]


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
    """Fit a multinomial logistic regression with an L2 penalty, by full-batch Adam."""
    examples = examples + in_pairs(examples)
    labels = sorted({example.label for example in examples})
    seen = Counter(name for each in examples for name in set().union(*map(features_of, variants(each.text))))
    if task == "subjects":  # Grammar says nothing of the subject.
        seen = {name: count for name, count in seen.items() if name.isalpha() and name == name.lower()}
    rows = {
        name: row
        for row, name in enumerate(sorted(name for name, count in seen.items() if count > FEWEST_USES.get(task, 1)))
    }
    texts, targets = zip(*((text, each.label) for each in examples for text in variants(each.text)), strict=True)
    scale = EMBEDDING_SCALES.get(task, EMBEDDING_SCALE)
    wanted = np.eye(len(labels), dtype=np.float32)[[labels.index(label) for label in targets]]
    dense = np.array([[*vector_for(text, file) * scale, 1] for text in texts], np.float32)
    shares = np.array([[LABEL_WEIGHTS.get(task, {}).get(label, 1)] for label in targets], np.float32)
    # The surface features are sparse: a pair for each one that a text has.
    pairs = [(at, rows[name]) for at, text in enumerate(texts) for name in sorted(features_of(text) & rows.keys())]
    text_at, row_at = np.array(pairs).T

    weights = np.zeros((len(rows) + dense.shape[1], len(labels)), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        scores = dense @ weights[len(rows) :] + _summed(weights[row_at], text_at, len(texts))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors = (odds / odds.sum(axis=1, keepdims=True) - wanted) * shares
        gradient = np.vstack([_summed(errors[text_at], row_at, len(rows)), dense.T @ errors]) + PENALTY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        rate = LEARNING_RATE * (1 - step / STEPS)
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return Regression(labels, rows, weights[: len(rows)], weights[len(rows) : -1] * scale, weights[-1])


def _summed(values, groups, count):
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1, dtype=np.float32)


def digest(weights=WEIGHTS):
    """Hash all that the weights are made from, so that a test can tell when they are stale."""
    examples = [each for task in tasks_of(weights) for each in examples_of(task, weights)]
    inputs = [(each.label, text, sorted(features_of(text))) for each in examples for text in variants(each.text)]
    settings = (
        load_minilm().name,
        STEPS,
        LEARNING_RATE,
        PENALTY,
        EMBEDDING_SCALE,
        EMBEDDING_SCALES,
        FEWEST_USES,
        LABEL_WEIGHTS,
    )
    return hashlib.sha256(ascii((inputs, settings)).encode()).hexdigest()


def write_weights(weights):
    arrays = {"digest": _as_array([digest(weights)])}
    for task in tasks_of(weights):
        fitted = fit(task, examples := examples_of(task, weights), weights)
        arrays |= {f"{task}.labels": _as_array(fitted.labels), f"{task}.features": _as_array(fitted.rows)}
        for name in ("surface", "embedding", "bias"):
            arrays[f"{task}.{name}"] = getattr(fitted, name).astype("<f2")
        print(f"{task}: {len(examples):,} examples, {len(fitted.rows):,} surface features")
    np.savez_compressed(weights, **arrays)
    print(f"Wrote {weights.stat().st_size:,} bytes to {weights}")


def _as_array(lines):
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def cross_validate(weights):
    """Print the share of each label's examples that get it from weights that were fitted without them."""
    for task in tasks_of(weights):
        examples, right = examples_of(task, weights), Counter()
        for fold in range(FOLDS):
            fitted = fit(task, [each for at, each in enumerate(examples) if at % FOLDS != fold], weights)
            for text, label in examples[fold::FOLDS]:
                found = fitted.probabilities(features_of(text), vector_for(text, weights))
                right[label] += max(found, key=found.get) == label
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
