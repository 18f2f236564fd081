"""What the engine asks of an embedder."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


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


def embed_queries(embedder: Embedder, texts: Sequence[str]) -> list[Vectors]:
    """Embed texts as queries. For most embedders, that is the same as `embed`."""
    return embedder.embed_queries(texts) if isinstance(embedder, AsymmetricEmbedder) else embedder.embed(texts)
