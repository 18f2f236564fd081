"""The modules that come after pooling: Dense and Normalize."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from memorist.models.errors import SetupError
from memorist.providers.embedder import Vectors
from memorist.providers.sentence_model.config import Module, read_json

Layer = Callable[[Vectors], Vectors]

_ACTIVATIONS: dict[str, Layer] = {
    "Identity": lambda vector: vector,
    "Tanh": np.tanh,
    "ReLU": lambda vector: np.maximum(vector, 0),
}


def load_layer(module: Module) -> Layer:
    return _dense(module.folder) if module.kind == "Dense" else normalised


def files_of(module: Module) -> list[Path]:
    """Return the files that hold a module's weights."""
    return [module.folder / "model.safetensors"] if module.kind == "Dense" else []


def normalised(vector: Vectors) -> Vectors:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-12), np.float32)


def _dense(folder: Path) -> Layer:
    config, file = read_json(folder / "config.json"), folder / "model.safetensors"
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in _ACTIVATIONS:
        raise SetupError(f"Its module {folder.name} uses {activation}. Memorist has only {', '.join(_ACTIVATIONS)}.")
    if config.get("use_residual"):
        raise SetupError(f"Its module {folder.name} has a residual connection, which Memorist cannot apply.")
    if not file.is_file():
        raise SetupError(f"Its module {folder.name} has no model.safetensors. Memorist cannot read PyTorch's files.")
    weights = load_file(file)
    matrix, bias = weights["linear.weight"], weights.get("linear.bias", 0)
    return lambda vector: _ACTIVATIONS[activation](np.vecdot(matrix, vector) + bias)
