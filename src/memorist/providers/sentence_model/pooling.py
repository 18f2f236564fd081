"""The ways in which sentence-transformers makes one vector of the vectors of a text's tokens."""

from collections.abc import Callable

import numpy as np

from memorist.providers.embedder import Vectors

POOLINGS: dict[str, Callable[[Vectors, int], Vectors]] = {
    "cls": lambda tokens, first: tokens[first],
    "max": lambda tokens, first: tokens[first:].max(axis=0),
    "mean": lambda tokens, first: tokens[first:].mean(axis=0),
    "mean_sqrt_len_tokens": lambda tokens, first: tokens[first:].sum(axis=0) / (len(tokens) - first) ** 0.5,
    "weightedmean": lambda tokens, first: np.average(tokens[first:], 0, np.arange(first, len(tokens)) + 1),
    "lasttoken": lambda tokens, _: tokens[-1],
}
"""Each takes the tokens' vectors, and the place of the first that counts."""
