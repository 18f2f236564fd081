import json
from pathlib import Path

import numpy as np
import pytest
from cache import package_sources

from benchmarks import languages
from memorist.pipeline.rules import classifier
from memorist.search.calibration import samples
from training import bearing, chats, train

HISTORIES = Path(languages.__file__).with_name("histories")


@pytest.mark.parametrize("weights", [train.WEIGHTS, train.SURFACE_WEIGHTS], ids=lambda path: path.name)
def test_the_weights_were_made_from_the_training_data(weights):
    with np.load(weights) as stored:
        assert stored["digest"].tobytes().decode() == train.digest(weights), "Run `make classifier`"


def test_training_again_gives_the_same_probabilities():
    examples = train.examples_of("replies")
    fitted, stored = train.fit("replies", examples), classifier.load("replies")
    differences = [
        fitted.probabilities(train.features_of(text), train.embed(text))["answer"]
        - stored.probabilities(train.features_of(text), train.embed(text))["answer"]
        for text, *_ in examples
    ]
    # The quantised embedder's vectors differ a little from one processor to another.
    assert np.abs(differences).mean() < 0.02


@pytest.mark.parametrize("task", train.tasks_of(train.WEIGHTS))
def test_the_weights_give_most_examples_their_label(task):
    sample, weights = train.examples_of(task)[::10], classifier.load(task)
    found = [weights.probabilities(train.features_of(text), train.embed(text)) for text, *_ in sample]
    right = [max(each, key=each.get) in example.label.split("|") for each, example in zip(found, sample, strict=True)]
    assert np.mean(right) > 0.85


def test_no_text_of_the_languages_benchmark_is_trained_or_calibrated_on():
    used = {each.text for each in train.examples_of("sentences", train.SURFACE_WEIGHTS)} | set(samples().splitlines())
    by_language = languages.read_texts(languages.TEXTS).values()
    assert used & {text for kinds in by_language for texts in kinds.values() for text in texts} == set()


def test_the_map_was_made_from_the_chats():
    with np.load(bearing.MAP) as stored:
        assert stored["digest"].tobytes().decode() == bearing.digest(), "Run `make classifier`"


def test_no_message_of_the_benchmarks_histories_is_in_the_chats():
    trained = {message.text for user in chats.users() for chat in user.chats for message in chat.messages}
    lines = (line for path in HISTORIES.rglob("*.jsonl") for line in path.read_text("utf-8").splitlines())
    measured = {message["content"] for line in lines for message in json.loads(line).get("messages", [])}
    assert measured and {text for text in trained & measured if len(text.split()) > 10} == set()


def test_the_browser_gets_the_weights():
    assert package_sources()["memorist/search/ranking/bearing.npz"] == bearing.MAP.read_bytes()
    assert package_sources()["memorist/pipeline/rules/classifier.npz"] == train.WEIGHTS.read_bytes()
