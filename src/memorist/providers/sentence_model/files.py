"""Finds a model's files: in a folder, or in the Hugging Face cache, where they are downloaded once."""

import mmap
import os
from pathlib import Path, PurePosixPath

from memorist.models.errors import SetupError
from memorist.providers import hub

GRAPHS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
"""Where a model's ONNX file may be, in order of preference."""
_SMALL_FILES = [
    *("modules.json", "config.json", "*/config.json", "sentence_bert_config.json", "config_sentence_transformers.json"),
    *("tokenizer.json", "tokenizer_config.json", "README.md"),
]
_DENSE_WEIGHTS = "*_Dense/model.safetensors"
_EXPORT = "Choose a model that has one, or export one as the guide 'Use other languages' shows."


def graph_in(folder: Path) -> Path:
    """Return the model's ONNX file: one with a usual name, or else the only one."""
    if usual := next((folder / graph for graph in GRAPHS if (folder / graph).is_file()), None):
        return usual
    found = sorted([*folder.glob("*.onnx"), *folder.glob("onnx/*.onnx")])
    if not found:
        raise SetupError(f"It has no ONNX file, such as {GRAPHS[0]}. {_EXPORT}")
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise SetupError(f"It has several ONNX files ({names}). Rename the one to use to model.onnx.")
    return found[0]


def external_data(graph: Path) -> list[Path]:
    """Return the files beside an ONNX file that hold its weights. The graph refers to each by its name."""
    others = (".onnx", ".json", ".txt", ".md", ".model", ".safetensors")
    beside = [path for path in sorted(graph.parent.iterdir()) if path.is_file() and path.suffix not in others]
    with graph.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return [path for path in beside if content.find(os.fsencode(path.name)) >= 0]


def from_hub(name: str) -> Path:
    """Return the folder of a model on the hub."""
    try:
        return hub.download(name, [hub.Variant([graph], _patterns(graph)) for graph in GRAPHS])
    except SetupError as error:
        advice = "To use a copy or an export of the model, give its folder, as the guide 'Use other languages' shows."
        raise SetupError(f"No folder has that path. {error} {advice}") from error


def _patterns(graph: str) -> list[str]:
    """Name what is needed with this graph, leaving out PyTorch's weights and the graph's other variants."""
    # Exporters put external data in `model.onnx_data`, `model.onnx.data`, or a file for each constant.
    return [*_SMALL_FILES, _DENSE_WEIGHTS, f"{graph}*", str(PurePosixPath(graph).with_name("Constant_*"))]
