"""Cuts work into batches of a bounded weight."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], weight: Callable[[T], float]) -> Iterator[list[T]]:
    """Yield the items in lists whose weights add up to 1 at most. A heavier item is alone in its list."""
    batch, total = list[T](), 0.0
    for item in items:
        if (total := total + weight(item)) > 1 and batch:
            yield batch
            batch, total = [], weight(item)
        batch.append(item)
    if batch:
        yield batch
