"""The default embedder: all-MiniLM-L6-v2, quantised, run on the CPU."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from memorist.models.errors import SetupError
from memorist.providers import hub
from memorist.providers.embedder import OVERLAP_TOKENS, WINDOW_TOKENS, Vectors, window_slices
from memorist.providers.onnx_graph import Graph

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
SHA256 = {
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

_START, _END = 101, 102  # [CLS] and [SEP]


class Runtime(Protocol):
    def tokenize(self, text: str) -> list[int]:
        """Return the ids of a text's tokens, without the start and end marks."""

    def infer(self, ids: list[int]) -> Vectors:
        """Return a vector for each token."""


class _NativeRuntime:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer

        self._graph = Graph(model, may_pool=False)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def infer(self, ids: list[int]) -> Vectors:
        return self._graph.run(ids)


class MiniLM:
    name = "all-MiniLM-L6-v2-int8"
    timeout = 0

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        return [self._embed_text(text) for text in texts]

    def _embed_text(self, text: str) -> Vectors:
        tokens = self._runtime.tokenize(text)
        windows = window_slices(len(tokens), WINDOW_TOKENS - 2, OVERLAP_TOKENS)
        # One window at a time: in a padded batch, the quantised model's vectors depend on their neighbours.
        return np.stack([self._embed_window(tokens[window]) for window in windows])

    def _embed_window(self, tokens: list[int]) -> Vectors:
        mean = self._runtime.infer([_START, *tokens, _END]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


@cache
def load_minilm(folder: Path | None = None) -> MiniLM:
    files = model_files(folder)
    return MiniLM(_NativeRuntime(files[MODEL], files[TOKENIZER]))


def model_files(folder: Path | None) -> dict[str, Path]:
    """Find them in a folder, or else in the Hugging Face cache, downloading them once."""
    source = folder or _from_hub()
    paths = {name: _in_folder(source, name) for name in SHA256}
    for name, path in paths.items():
        if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256[name]:
            another = " The folder of another model needs that model's config.json too." if folder else ""
            raise SetupError(
                f"{path} is damaged, or is not {name} of {REPOSITORY}. Delete it and get it again.{another}"
            )
    return paths


def is_copy_in(folder: Path) -> bool:
    """Tell whether a folder holds this model, and not another. Its file alone counts even if it is damaged."""
    graphs = [path for path in (folder / MODEL, folder / Path(MODEL).name) if path.is_file()]
    is_described = (folder / "config.json").exists() or (folder / "modules.json").exists()
    return bool(graphs) and (not is_described or hashlib.sha256(graphs[0].read_bytes()).hexdigest() == SHA256[MODEL])


def _in_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise SetupError(f"The embedder's folder {folder} has no {Path(name).name}. Get it from {_address(name)}")


def _from_hub() -> Path:
    try:
        return hub.download(REPOSITORY, [hub.Variant([*SHA256], [*SHA256])], REVISION)
    except SetupError as error:
        raise SetupError(
            f"The built-in embedding model cannot be used. {error} You can:\n"
            "  - try again with a network connection, for 24 MB\n"
            "  - set MEMORIST_EMBEDDER=none to search by keywords only\n"
            "  - put these two files in a folder, and set MEMORIST_EMBEDDER to its path:\n"
            + "\n".join(f"      {_address(file)}" for file in SHA256)
        ) from error


def _address(name: str) -> str:
    return f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{name}"
