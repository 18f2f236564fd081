"""Finds a model's files: in a folder, or in the Hugging Face cache, where they are downloaded once."""

import logging
import mmap
import os
from contextlib import suppress
from pathlib import Path, PurePosixPath

from memorist.models.errors import SetupError

GRAPHS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
"""Where a model's ONNX file may be, in order of preference."""
_SMALL_FILES = [
    *("modules.json", "config.json", "*/config.json", "sentence_bert_config.json", "config_sentence_transformers.json"),
    *("tokenizer.json", "tokenizer_config.json", "README.md"),
]
_DENSE_WEIGHTS = "*_Dense/model.safetensors"
_EXPORT = "Choose a model that has one, or export one as the guide 'Use other languages' shows."

log = logging.getLogger("memorist")


def graph_in(folder: Path) -> Path:
    """Return the model's ONNX file: one with a usual name, or else the only one."""
    if usual := _usual_graph(folder):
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
    """Return the folder of a model on the hub. A complete copy in the cache is used without any request."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, model_info, snapshot_download

    for graph in GRAPHS:
        with suppress(errors.LocalEntryNotFoundError):
            folder = Path(snapshot_download(name, allow_patterns=_patterns(graph), local_files_only=True))
            if _usual_graph(folder) == folder / graph:
                return folder
    try:
        # This fails at once without a network, where listing the files would retry for half a minute.
        listed = [file.rfilename for file in model_info(name).siblings or ()]
        if offered := next((graph for graph in GRAPHS if graph in listed), None):
            log.info("Downloading the embedding model %s. This happens once.", name)
            return Path(snapshot_download(name, allow_patterns=_patterns(offered)))
    except errors.GatedRepoError:
        raise SetupError("The model is gated. Accept its terms on Hugging Face, and set HF_TOKEN.") from None
    except errors.RepositoryNotFoundError:
        raise SetupError(
            "No folder has that path, and no model on Hugging Face has that name. For a private model, set HF_TOKEN."
        ) from None
    except errors.HfHubHTTPError as error:
        raise SetupError(
            f"No folder has that path, and Hugging Face answered {error.response.status_code} when asked for that "
            "model. Check the name, or try again later."
        ) from None
    except Exception as error:  # The hub's client raises those of whichever HTTP library it uses.
        raise SetupError(
            f"No folder has that path, and the model could not be downloaded ({type(error).__name__}: {error}). "
            "It needs a network connection once. Or copy the model's folder to this machine, and give its path."
        ) from error
    raise SetupError(f"It has no ONNX file at {', '.join(GRAPHS[:-1])} or {GRAPHS[-1]}. {_EXPORT}")


def _usual_graph(folder: Path) -> Path | None:
    return next((folder / graph for graph in GRAPHS if (folder / graph).is_file()), None)


def _patterns(graph: str) -> list[str]:
    """Name what is needed with this graph, leaving out PyTorch's weights and the graph's other variants."""
    # Exporters put external data in `model.onnx_data`, `model.onnx.data`, or a file for each constant.
    return [*_SMALL_FILES, _DENSE_WEIGHTS, f"{graph}*", str(PurePosixPath(graph).with_name("Constant_*"))]
