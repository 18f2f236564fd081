"""Runs a model's ONNX graph on the CPU, on one row of tokens, with the inputs and the output that the graph has."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memorist.models.errors import SetupError
from memorist.providers.embedder import Vectors

_INPUTS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.arange(ids.size).reshape(ids.shape),
}
_TYPES = {"tensor(int32)": np.int32, "tensor(float)": np.float32, "tensor(bool)": np.bool_}
_POOLED, _TOKENS = "sentence_embedding", ("last_hidden_state", "token_embeddings")


class Graph:
    def __init__(self, file: Path, *, may_pool: bool) -> None:
        """Load a graph. Without `may_pool`, the tokens' vectors are read even if the graph pools them too."""
        self._session = _open_session(file)
        self._inputs = {node.name: _TYPES.get(node.type, np.int64) for node in self._session.get_inputs()}
        if unknown := [name for name in self._inputs if name not in _INPUTS]:
            raise SetupError(f"{file.name} takes the input {unknown[0]}. Memorist gives only {', '.join(_INPUTS)}.")
        outputs = {node.name: node.shape for node in self._session.get_outputs()}
        of_tokens = [name for name in _TOKENS if name in outputs]
        of_tokens += [name for name, shape in outputs.items() if len(shape) == 3 and name != "logits"]
        self.pools = _POOLED in outputs and (may_pool or not of_tokens)
        """Whether the graph includes the modules after the transformer, and so gives one vector for a text."""
        if not (self.pools or of_tokens):
            raise SetupError(
                f"{file.name} gives {', '.join(outputs)}, and no {_TOKENS[0]} or {_POOLED}. Name an embedding model."
            )
        self._output = _POOLED if self.pools else of_tokens[0]

    def run(self, ids: list[int]) -> Vectors:
        row = np.array([ids])
        inputs: dict[str, NDArray[Any]] = {name: _INPUTS[name](row).astype(kind) for name, kind in self._inputs.items()}
        return np.asarray(self._session.run([self._output], inputs)[0][0], np.float32)


def _open_session(model: Path) -> Any:
    """Return an `onnxruntime.InferenceSession` that uses one thread and reports to nobody."""
    # onnxruntime reports to its makers unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Requests run side by side already; more threads per text would only compete with them.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
