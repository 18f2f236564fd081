"""Puts a model's tokenizer, graph, pooling and layers together as an embedder."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memorist.models.errors import SetupError
from memorist.providers.embedder import Vectors
from memorist.providers.onnx_graph import Graph
from memorist.providers.prefixes import UNSTATED, Prefixes
from memorist.providers.sentence_model import files, layers
from memorist.providers.sentence_model.config import read_config
from memorist.providers.sentence_model.pooling import POOLINGS
from memorist.providers.sentence_model.windows import Window, Windows


class SentenceModel:
    timeout = 0

    def __init__(self, folder: Path, source: str, stated: Prefixes = UNSTATED) -> None:
        """Load the model in a folder. `source` is its name on the hub or the folder's, and `stated` overrides it."""
        graph = files.graph_in(folder)
        tokenizer = _tokenizer_in(folder, graph)
        self._config = config = read_config(folder, source)
        self._prefixes = stated.or_else(config.prefixes).or_else(Prefixes("", ""))
        self._windows = Windows(tokenizer, config.max_tokens, lowercases=config.lowercases)
        self._graph = Graph(graph, may_pool=config.pools_prefix)
        modules = [] if self._graph.pools else config.after_pooling
        self._layers = [*map(layers.load_layer, modules), layers.normalised]
        probe, *_ = self.embed(["Memorist"]) + self.embed_queries(["Memorist"])
        if not np.isfinite(probe).all():
            raise SetupError(f"{graph.name} gives vectors that are not numbers.")
        weights = [
            graph,
            *files.external_data(graph),
            *(file for module in modules for file in layers.files_of(module)),
        ]
        settings = (config.pooling, config.pools_prefix, config.lowercases, *self._prefixes)
        # Not by its path or its name on the hub: a folder can move, and another model can take either.
        self.name = f"ONNX model {_fingerprint([*weights, tokenizer], settings)} ({probe.shape[1]} dimensions)"

    def __str__(self) -> str:
        pooling = "its graph's own" if self._graph.pools else " and ".join(self._config.pooling)
        return f"{pooling} pooling, {self._prefixes}"

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        return [self._embed_text(text, self._prefixes.passage or "") for text in texts]

    def embed_queries(self, texts: Sequence[str]) -> list[Vectors]:
        return [self._embed_text(text, self._prefixes.query or "") for text in texts]

    def _embed_text(self, text: str, prefix: str) -> Vectors:
        # One window at a time: in a padded batch, a quantised model's vectors depend on their neighbours.
        return np.stack([self._embed_window(window) for window in self._windows.of(text, prefix)])

    def _embed_window(self, window: Window) -> Vectors:
        vector = self._graph.run(window.ids)
        if not self._graph.pools:
            first = 0 if self._config.pools_prefix else window.first
            vector = np.concatenate([POOLINGS[mode](vector, first) for mode in self._config.pooling])
        for layer in self._layers:
            vector = layer(vector)
        return vector


def load_sentence_model(source: Path | str, stated: Prefixes = UNSTATED) -> SentenceModel:
    """Load a model from a folder, or by its name on the hub."""
    try:
        if isinstance(source, Path):
            return SentenceModel(source, source.resolve().name, stated)
        return SentenceModel(files.from_hub(source), source, stated)
    except SetupError as error:
        raise SetupError(f"The embedding model {source} cannot be used. {error}") from error
    except Exception as error:  # onnxruntime and tokenizers raise no narrower class for a damaged file.
        raise SetupError(
            f"The embedding model {source} cannot be used. One of its files is missing or damaged "
            f"({type(error).__name__}: {error})."
        ) from error


def _tokenizer_in(folder: Path, graph: Path) -> Path:
    for path in (folder / "tokenizer.json", graph.with_name("tokenizer.json")):
        if path.is_file():
            return path
    raise SetupError("It has no tokenizer.json.")


def _fingerprint(paths: list[Path], settings: object) -> str:
    """Hash what decides the vectors. Databases record the result, so what goes into it must stay as it is."""
    digest = hashlib.sha256(ascii(settings).encode())
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
