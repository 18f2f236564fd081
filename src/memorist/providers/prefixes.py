"""The words that some embedding models expect before a query and before a stored text."""

from typing import NamedTuple


class Prefixes(NamedTuple):
    """None is a prefix that nobody has stated, and "" is the statement that there is none."""

    query: str | None = None
    passage: str | None = None

    def or_else(self, others: "Prefixes") -> "Prefixes":
        return Prefixes(*(other if own is None else own for own, other in zip(self, others, strict=True)))

    def __str__(self) -> str:
        return f"query prefix {self.query or ''!r}, passage prefix {self.passage or ''!r}"


UNSTATED = Prefixes()
