"""A sentence-transformers model is run as its own files say, or refused with the cause."""

import shutil
import socket

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from memorist import Memorist, SetupError
from memorist.providers import minilm
from memorist.providers.prefixes import Prefixes
from memorist.providers.sentence_model.embedder import load_sentence_model
from memorist.server.settings import Settings
from memorist.testing import MockServer
from tests.support.helpers import contents, put
from tests.support.onnx_models import TABLE, WORDS, tiny_model, write_json, write_modules

EXTERNAL = {"save_as_external_data": True, "location": "model.onnx_data", "size_threshold": 100}
PROMPTS = "config_sentence_transformers.json"


@pytest.fixture
def folder(tmp_path):
    return tiny_model(tmp_path / "model")


def tokens(text):
    return TABLE[[WORDS.index(word) for word in f"[CLS] {text} [SEP]".split()]]


def unit(vector):
    return pytest.approx(vector / np.linalg.norm(vector), abs=1e-5)


def embedded(folder, text="bees hum"):
    [[vector]] = load_sentence_model(folder).embed([text])
    return vector


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode_mean_tokens": True}, lambda each: each.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda each: each[0]),
        ({"pooling_mode_lasttoken": True}, lambda each: each[-1]),
        ({"pooling_mode": "weightedmean"}, lambda each: [1, 2, 3, 4] @ each),
        ({"pooling_mode": ["mean_sqrt_len_tokens", "max"]}, lambda each: np.r_[each.sum(axis=0) / 2, each.max(axis=0)]),
    ],
)
def test_tokens_are_pooled_as_the_model_says(folder, pooling, expected):
    write_json(folder / "1_Pooling/config.json", pooling)
    assert embedded(folder) == unit(expected(tokens("bees hum")))


def test_a_dense_layer_is_applied_or_refused_by_name(folder):
    write_modules(folder, "Transformer", "Pooling", "Dense", "Normalize")
    write_json(folder / "2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.Tanh"})
    with pytest.raises(SetupError, match=r"2_Dense has no model\.safetensors"):
        embedded(folder)
    save_file({"linear.weight": TABLE[:3], "linear.bias": TABLE[3, :3]}, folder / "2_Dense/model.safetensors")
    assert embedded(folder) == unit(np.tanh(TABLE[:3] @ tokens("bees hum").mean(axis=0) + TABLE[3, :3]))
    write_json(folder / "2_Dense/config.json", {"activation_function": "torch.nn.modules.activation.Mish"})
    with pytest.raises(SetupError, match="2_Dense uses Mish"):
        embedded(folder)


def test_a_graph_gets_the_inputs_that_it_has_and_may_pool_by_itself(tmp_path):
    inputs = ("token_type_ids", "position_ids", "input_ids")
    folder = tiny_model(tmp_path, inputs=inputs, output="sentence_embedding")
    assert embedded(folder) == unit(tokens("bees hum").min(axis=0))


def test_text_is_put_in_lower_case_only_if_the_model_says_so(folder):
    assert embedded(folder, "BEES") == unit(tokens("[UNK]").mean(axis=0))
    write_json(folder / "sentence_bert_config.json", {"do_lower_case": True})
    assert embedded(folder, "BEES") == unit(tokens("bees").mean(axis=0))


@pytest.mark.parametrize(
    ("file", "content", "query", "passage"),
    [
        (PROMPTS, '{"prompts": {"query": "query: ", "document": "passage: "}}', "query :", "passage :"),
        (PROMPTS, '{"prompts": {"query": "query: ", "document": ""}}', "query :", ""),
        (PROMPTS, '{"prompts": {"any": "hum "}, "default_prompt_name": "any"}', "hum", "hum"),
        ("README.md", 'Each text should start with "query: " or "passage: ".', "query :", "passage :"),
        ("config.json", '{"_name_or_path": "intfloat/multilingual-e5-base"}', "query :", "passage :"),
        ("README.md", "It finds the passage: one for each query: no more.", "", ""),
    ],
)
def test_prefixes_come_from_the_models_files(folder, file, content, query, passage):
    write_json(folder / PROMPTS, {"prompts": {"query": "", "document": ""}})
    (folder / file).write_text(content)
    model = load_sentence_model(folder)
    assert model.embed_queries(["bees"])[0][0] == unit(tokens(f"{query} bees").mean(axis=0))
    assert model.embed(["bees"])[0][0] == unit(tokens(f"{passage} bees").mean(axis=0))


def test_a_prefix_may_be_left_out_of_the_pooling(folder):
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": "mean", "include_prompt": False})
    [[vector]] = load_sentence_model(folder, Prefixes("", "passage: ")).embed(["bees"])
    assert vector == unit(tokens("bees")[1:].mean(axis=0))


def test_settings_override_the_prefixes_on_the_way_to_a_search(folder, monkeypatch):
    write_json(folder / PROMPTS, {"prompts": {"query": "hum ", "document": "hum "}})
    monkeypatch.setenv("MEMORIST_EMBEDDER_QUERY_PREFIX", "query: ")
    monkeypatch.setenv("MEMORIST_EMBEDDER_PASSAGE_PREFIX", "none")
    query, passage = tokens("query : bees").mean(axis=0), tokens("bees").mean(axis=0)
    with MockServer(embedder=str(folder)), Memorist() as client:
        put(client, "bees")
        [found] = client.memories.search("bees", user_id="ann", retrieval="vector")
    assert found.score == pytest.approx(query @ passage / np.linalg.norm(query) / np.linalg.norm(passage), abs=1e-3)
    with pytest.raises(SetupError, match="takes no prefix"):
        Memorist.embedded(":memory:")


@pytest.mark.parametrize("length", [0, 11, 12, 13, 100])
def test_windows_fit_the_model_with_their_prefix_and_reach_the_end(folder, length):
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": "max"})
    [windows] = load_sentence_model(folder, Prefixes("", "passage: ")).embed(["蜂 " * length + "loudly"])
    assert (len(windows) == 1) == (length < 12)
    assert windows[-1] == unit(tokens(f"passage : {'蜂' * bool(length)} loudly").max(axis=0))


@pytest.mark.parametrize("saving", [{}, EXTERNAL], ids=["one file", "external data"])
def test_a_database_knows_its_model_by_content_and_not_by_path(tmp_path, saving):
    database, folder = tmp_path / "db", tiny_model(tmp_path / "model", **saving)
    with Memorist.embedded(database, embedder=str(folder)) as client:
        put(client, "bees")
    moved = folder.rename(tmp_path / "moved")
    with Memorist.embedded(database, embedder=str(moved)) as client:
        assert contents(client.memories.search("hum", user_id="ann", retrieval="vector")) == ["bees"]
    write_json(moved / "1_Pooling/config.json", {"pooling_mode": "max"})
    for other in (moved, tiny_model(folder, TABLE + 1, **saving)):
        with pytest.raises(SetupError, match=r"were made by ONNX model.*memorist reembed"):
            Memorist.embedded(database, embedder=str(other))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: shutil.rmtree(folder / "onnx"), "has no ONNX file"),
        (lambda folder: (folder / "tokenizer.json").unlink(), r"has no tokenizer\.json"),
        (lambda folder: (folder / "onnx/model.onnx").write_text("version git-lfs"), r"damaged.*model\.onnx"),
        (lambda folder: (folder / "modules.json").write_text("["), r"modules\.json is not valid JSON"),
        (lambda folder: shutil.rmtree(folder / "1_Pooling"), "missing or damaged.*1_Pooling"),
        (lambda folder: write_json(folder / "1_Pooling/config.json", {"pooling_mode": "median"}), "pools by 'median'"),
        (lambda folder: write_modules(folder, "Transformer", "Pooling", "LSTM"), "lists Transformer, Pooling, LSTM"),
        (lambda folder: write_modules(folder, "own_code.Transformer", "Pooling"), "lists own_code"),
        (lambda folder: tiny_model(folder, inputs=("input_ids", "task_id")), "takes the input task_id"),
        (lambda folder: tiny_model(folder, output="logits"), "gives logits"),
        (lambda folder: (tiny_model(folder, **EXTERNAL) / "onnx/model.onnx_data").unlink(), r"model\.onnx_data"),
        (lambda folder: write_json(folder / PROMPTS, {"prompts": {"query": "hum " * 20}}), "leaves no room"),
        (shutil.rmtree, "no folder has that path"),
    ],
)
def test_a_folder_that_cannot_be_used_is_refused_with_the_cause(folder, spoil, cause):
    spoil(folder)
    with pytest.raises(SetupError, match=cause):
        Memorist.embedded(":memory:", embedder=str(folder))


def test_a_folder_with_the_built_in_model_is_still_that_model(tmp_path):
    for file in minilm.model_files(None).values():
        shutil.copy(file, tmp_path)
    write_json(tmp_path / "config.json", {})
    assert Settings(embedder=str(tmp_path)).load_embedder().name == minilm.MiniLM.name


def test_the_handbook_keeps_to_the_built_in_model(folder):
    settings = Settings(embedder=str(folder), embedder_query_prefix="query: ")
    assert settings.for_the_handbook().load_embedder().name == minilm.MiniLM.name


def test_a_model_from_the_hub_is_downloaded_once_and_then_needs_no_network(monkeypatch):
    # The built-in model before it was quantised.
    model = Settings(embedder=minilm.REPOSITORY).load_embedder()
    [[vector]], [[quantised]] = model.embed(["I keep bees."]), minilm.load_minilm().embed(["I keep bees."])
    assert 0.97 < vector @ quantised < 0.9999
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It made a connection"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert load_sentence_model(minilm.REPOSITORY).name == model.name


def test_external_data_is_found_through_the_links_of_the_hubs_cache(tmp_path, monkeypatch):
    cached, commit = tmp_path / "models--ann--tiny", "a" * 40
    snapshot = tiny_model(cached / "snapshots" / commit, **EXTERNAL)
    for part in ("blobs", "refs"):
        (cached / part).mkdir()
    (cached / "refs/main").write_text(commit)
    for at, file in enumerate(sorted((snapshot / "onnx").iterdir())):
        file.symlink_to(file.rename(cached / "blobs" / str(at)))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    assert embedded("ann/tiny") == unit(tokens("bees hum").mean(axis=0))
