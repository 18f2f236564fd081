"""What the engine asks of an embedder."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# The length that the built-in model was trained on. Windows overlap so that no phrase is only seen in halves.
WINDOW_TOKENS = 128
OVERLAP_TOKENS = 24


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded in the database, since vectors of two embedders cannot be compared."""

    @property
    def timeout(self) -> float:
        """The seconds that a call may wait on a server. 0 for a model in this process."""

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        """Return, for each text, a matrix with a unit vector for each of its windows."""


@runtime_checkable
class AsymmetricEmbedder(Protocol):
    """An embedder that treats a query differently from the stored texts, which its `embed` is for."""

    def embed_queries(self, texts: Sequence[str]) -> list[Vectors]: ...


def window_slices(length: int, width: int, overlap: int) -> list[slice]:
    """Cover a text's tokens or characters with overlapping windows. An empty text has one window."""
    return [slice(start, start + width) for start in range(0, max(length - overlap, 1), width - overlap)]


def embed_queries(embedder: Embedder, texts: Sequence[str]) -> list[Vectors]:
    """Embed texts as queries. For most embedders, that is the same as `embed`."""
    return embedder.embed_queries(texts) if isinstance(embedder, AsymmetricEmbedder) else embedder.embed(texts)
