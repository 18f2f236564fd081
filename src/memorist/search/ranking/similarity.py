"""Finds stored texts that are like each other."""

import numpy as np

from memorist.search.calibration import Calibration
from memorist.search.encoding import unpacked


def most_alike(vectors: dict[int, bytes], threshold: float, limit: int, calibration: Calibration | None) -> list[int]:
    """Return the rows of the closest pair and of those nearest to it, or none if no cosine reaches the threshold.

    Only the texts with the fewest windows count, which nearly always means one: long texts can be close in part.
    """
    components = {row: unpacked(packed) for row, packed in vectors.items()}
    width = min(map(len, components.values()), default=0)
    rows = [row for row, vector in components.items() if len(vector) == width]
    if len(rows) < 2:
        return []
    matrix = np.stack([components[row] for row in rows])
    norms = np.linalg.norm(matrix, axis=1)
    cosines = (matrix @ matrix.T / np.outer(norms, norms)).round(5)
    np.fill_diagonal(cosines, -np.inf)
    centre = int(cosines.max(axis=1).argmax())
    if calibration:
        threshold = round(calibration.scale_near(matrix[centre]).raw(threshold), 5)
    nearest = [
        at for at in np.argsort(-cosines[centre], kind="stable")[: limit - 1] if cosines[centre, at] >= threshold
    ]
    return [rows[at] for at in (centre, *nearest)] if nearest else []
