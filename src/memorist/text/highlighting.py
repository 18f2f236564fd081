"""Scores sentences by the query's keywords, to pick the part of a message that matters."""

import re

from memorist.text.terms import fold

_MOST_TERMS = 32


class Highlighter:
    def __init__(self, weights: dict[str, float]) -> None:
        """Prepare to score sentences, given the rarity of each of the query's terms."""
        rarest = sorted(weights, key=lambda term: (-weights[term], term))[:_MOST_TERMS]
        # A stem is the start of its words, but for a last letter that the stemmer may have changed.
        self._weights = {term.removesuffix("i") if len(term) > 3 else term: weights[term] for term in rarest}
        self._total = sum(self._weights.values())
        longest_first = sorted(self._weights, key=len, reverse=True)
        self._pattern = re.compile(f"(?<![a-z0-9])(?:{'|'.join(map(re.escape, longest_first))})")

    def share(self, text: str) -> float:
        """Return how much of the query a text has, from 0 to 1. This is far cheaper than tokenising the text."""
        if not self._total:
            return 0
        return sum(self._weights[term] for term in sorted(set(self._pattern.findall(fold(text))))) / self._total
