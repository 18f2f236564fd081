"""What is said when a model cannot be had from the hub, which is a stand-in on loopback here."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import HfApi, constants

from memorist import Memorist, SetupError


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        status, code = {"torch-only": (200, ""), "gated": (403, "GatedRepo"), "blocked": (403, "")}.get(
            self.path.split("/")[4], (404, "RepoNotFound")
        )
        model = {"id": "ann/torch-only", "siblings": [{"rfilename": "model.safetensors"}]}
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.end_headers()
        self.wfile.write(json.dumps({} if status != 200 else model).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    def refusal(name, port):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("huggingface_hub.model_info", HfApi(f"http://127.0.0.1:{port}", token=False).model_info)
        with pytest.raises(SetupError, match=name) as caught:
            Memorist.embedded(":memory:", embedder=name)
        return str(caught.value)

    return refusal


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ann/misspelt", "No model on Hugging Face has that name"),
        ("ann/torch-only", "has no ONNX file"),
        ("ann/gated", "Accept its terms"),
        ("ann/blocked", "answered 403"),
    ],
)
def test_the_hubs_answer_is_put_in_words(refusal, name, cause):
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        try:
            assert cause in refusal(name, hub.server_port)
        finally:
            hub.shutdown()


def test_without_a_network_the_message_says_how_to_go_on(refusal):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "needs a network connection once" in refusal("ann/model", closed.getsockname()[1])
