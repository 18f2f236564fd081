import shutil
import socket

import numpy as np
import pytest

from memorist import SetupError
from memorist.providers import minilm
from tests.support.processes import run


@pytest.mark.parametrize(("words", "windows"), [(0, 1), (126, 1), (127, 2), (228, 2), (229, 3)])
def test_windows_cover_the_whole_text(words, windows):
    [vectors] = minilm.load_minilm().embed(["bee " * words])
    assert vectors.shape == (windows, 384)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_the_model_loads_from_a_folder_and_a_damaged_one_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"has no model_quantized\.onnx"):
        minilm.load_minilm(tmp_path)
    (tmp_path / "tokenizer.json").write_text("{}")
    shutil.copy(minilm.model_files(None)[minilm.MODEL], tmp_path / "model_quantized.onnx")
    with pytest.raises(SetupError, match=r"tokenizer\.json is damaged"):
        minilm.load_minilm(tmp_path)
    shutil.copy(minilm.model_files(None)[minilm.TOKENIZER], tmp_path / "tokenizer.json")
    assert (minilm.load_minilm(tmp_path).embed(["bees"])[0] == minilm.load_minilm().embed(["bees"])[0]).all()


def test_without_a_network_the_message_says_how_to_go_on(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        done = run("serve", "--db", ":memory:", "--port", 0, env=env)
    assert done.returncode == 1
    assert "MEMORIST_EMBEDDER=none" in done.stderr
    assert "Traceback" not in done.stderr
