"""Gets a model's files from Hugging Face. They are downloaded once, into its cache."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memorist.models.errors import SetupError

log = logging.getLogger("memorist")


class Variant(NamedTuple):
    """One set of files from which a model can be run."""

    required: list[str]
    """Its ONNX file, and then any other file that it must have."""
    patterns: list[str]
    """All that is downloaded, as glob patterns."""


def download(name: str, variants: Sequence[Variant], revision: str | None = None) -> Path:
    """Return a folder with the first of the variants that the model has.

    A complete copy in the cache is used without any request.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, model_info, snapshot_download

    def snapshot(variant: Variant, *, is_cached: bool) -> Path:
        folder = snapshot_download(name, revision=revision, allow_patterns=variant.patterns, local_files_only=is_cached)
        return Path(folder)

    for variant in variants:
        with suppress(errors.LocalEntryNotFoundError):
            folder = snapshot(variant, is_cached=True)
            cached = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
            if _first_among(cached, variants) == variant:
                return folder
    try:
        # This fails at once without a network, where listing the files would retry for half a minute.
        listed = {file.rfilename for file in model_info(name, revision=revision).siblings or ()}
        if offered := _first_among(listed, variants):
            log.info("Downloading the embedding model %s. This happens once.", name)
            return snapshot(offered, is_cached=False)
    except errors.GatedRepoError:
        raise SetupError("The model is gated. Accept its terms on Hugging Face, and set HF_TOKEN.") from None
    except errors.RepositoryNotFoundError:
        raise SetupError("No model on Hugging Face has that name. For a private model, set HF_TOKEN.") from None
    except errors.HfHubHTTPError as error:
        raise SetupError(f"Hugging Face answered {error.response.status_code} when asked for the model.") from None
    except Exception as error:  # The hub's client raises those of whichever HTTP library it uses.
        fault = f"{type(error).__name__}: {error}"
        raise SetupError(f"The model could not be downloaded ({fault}). It needs a network connection once.") from error
    raise SetupError(f"The model has no ONNX file at {' or '.join(variant.required[0] for variant in variants)}.")


def _first_among(files: set[str], variants: Sequence[Variant]) -> Variant | None:
    return next((variant for variant in variants if files.issuperset(variant.required)), None)
