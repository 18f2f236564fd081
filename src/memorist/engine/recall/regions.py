"""Narrows a very long message to the region that matches a query, so that recall need not read all of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.text.highlighting import Highlighter

LONGEST = 4000
_STRETCH = 500
_OVERLAP = 50
# A region's edges may cut a sentence, so nothing this near to one is quoted.
MARGIN = 300
_KEYWORDS_AGAINST_COSINE = 0.5


class Region(NamedTuple):
    text: str
    cosines: NDArray[np.float64]
    """At even steps through the text."""
    has_more_before: bool = False
    has_more_after: bool = False


def best_region(text: str, windows: NDArray[np.float64], highlighter: Highlighter) -> Region:
    """Return the part of a text that matches best, given the cosine of each window in which it was embedded."""
    if len(text) <= LONGEST:
        return Region(text, windows)
    starts = range(0, len(text), _STRETCH)
    cosines = cosines_at((np.array(starts) + _STRETCH / 2) / len(text), windows)
    shares = np.array([highlighter.share(text[start : start + _STRETCH + _OVERLAP]) for start in starts])
    best, count = int(np.argmax(cosines + _KEYWORDS_AGAINST_COSINE * shares)), LONGEST // _STRETCH
    first = min(max(best + 1 - count // 2, 0), len(starts) - count)
    start, end = starts[first], starts[first] + LONGEST
    return Region(text[start:end], cosines[first : first + count], start > 0, end < len(text))


def cosines_at(shares: NDArray[np.float64], windows: NDArray[np.float64]) -> NDArray[np.float64]:
    """Estimate the cosine at each of these places in a text, which are shares of its length."""
    return np.interp(shares * len(windows) - 0.5, np.arange(len(windows)), windows)
