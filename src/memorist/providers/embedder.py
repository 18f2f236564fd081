"""What the engine asks of an embedder."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Recorded in the database, since vectors of two embedders cannot be compared."""

    def embed(self, text: str) -> Vectors:
        """Return a unit vector for each window of the text, as the rows of a matrix."""
