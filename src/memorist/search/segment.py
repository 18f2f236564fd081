"""A batch of indexed texts, as arrays. A segment never changes, so threads can share it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from memorist.providers.embedder import Vectors
from memorist.search.encoding import COMPONENT, TERM
from memorist.storage.searchable import Entry

Mask = NDArray[np.bool_]
Accept = Callable[[Any], bool]
"""Says by a text's label whether a search may return it."""

_LABEL_BYTES = 500


@dataclass(frozen=True)
class Segment:
    # One of each for every text.
    rows: NDArray[np.int64]
    alive: Mask
    expiries: NDArray[np.float64]
    lengths: NDArray[np.int32]
    label_places: NDArray[np.int32]

    labels: list[Hashable]
    # Every occurrence of every term, sorted, with the text that it is in.
    terms: NDArray[np.uint64]
    term_owners: NDArray[np.int32]
    # Every window's vector, end to end, with the text that each belongs to.
    components: Vectors
    component_counts: NDArray[np.intp]

    @classmethod
    def build(cls, entries: Sequence[Entry]) -> Self:
        lengths = np.array([len(entry.terms) // TERM.itemsize for entry in entries], np.int32)
        counts = np.array([len(entry.vectors or b"") // COMPONENT.itemsize for entry in entries], np.intp)
        terms = np.frombuffer(b"".join(entry.terms for entry in entries), TERM)
        order = np.argsort(terms)
        places: dict[Hashable, int] = {}
        label_places = np.array([places.setdefault(entry.label, len(places)) for entry in entries], np.int32)
        return cls(
            rows=np.array([entry.row for entry in entries], np.int64),
            alive=(lengths > 0) | (counts > 0),
            expiries=np.array([entry.expires_at.timestamp() if entry.expires_at else np.inf for entry in entries]),
            lengths=lengths,
            label_places=label_places,
            labels=list(places),
            terms=terms[order],
            term_owners=np.repeat(np.arange(len(entries), dtype=np.int32), lengths)[order],
            components=np.frombuffer(b"".join(entry.vectors or b"" for entry in entries), COMPONENT),
            component_counts=counts,
        )

    @classmethod
    def merge(cls, segments: Sequence[Self]) -> Self:
        """One segment with the texts that are alive in any of these."""
        places: dict[Hashable, int] = {}
        label_places, terms, owners = [], [], []
        offset = 0
        for segment in segments:
            used = segment.label_places[segment.alive].tolist()
            label_places += [places.setdefault(segment.labels[place], len(places)) for place in used]
            kept = segment.alive[segment.term_owners]
            terms.append(segment.terms[kept])
            owners.append((np.cumsum(segment.alive) - 1 + offset)[segment.term_owners[kept]])
            offset += segment.size
        all_terms = np.concatenate(terms)
        order = np.argsort(all_terms, kind="stable")

        def living(name: str) -> NDArray[Any]:
            return np.concatenate([getattr(segment, name)[segment.alive] for segment in segments])

        return cls(
            rows=living("rows"),
            alive=living("alive"),
            expiries=living("expiries"),
            lengths=living("lengths"),
            label_places=np.array(label_places, np.int32),
            labels=list(places),
            terms=all_terms[order],
            term_owners=np.concatenate(owners).astype(np.int32)[order],
            components=np.concatenate(
                [each.components[np.repeat(each.alive, each.component_counts)] for each in segments]
            ),
            component_counts=living("component_counts"),
        )

    @cached_property
    def size(self) -> int:
        return int(self.alive.sum())

    @cached_property
    def bytes(self) -> int:
        arrays = sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))
        return int(arrays) + _LABEL_BYTES * len(self.labels)

    def without(self, rows: Sequence[int]) -> Self:
        gone = np.isin(self.rows, rows)
        return replace(self, alive=self.alive & ~gone) if gone.any() else self

    def candidates(self, accept: Accept, now: float) -> Mask:
        accepted = np.array([accept(label) for label in self.labels], bool)
        mask: Mask = self.alive & accepted[self.label_places] & (self.expiries > now)
        return mask

    def holders(self, term: np.uint64) -> NDArray[np.int32]:
        """The texts that hold a term, each as often as it holds it."""
        return self.term_owners[self.terms.searchsorted(term, "left") : self.terms.searchsorted(term, "right")]

    def similarities(self, vector: Vectors) -> Vectors:
        """Each text's cosine with the vector, by its best window; 0 for a text that has no vectors."""
        windows = self.component_counts // len(vector)
        embedded = windows > 0
        best = np.zeros(len(self.rows), np.float32)
        if embedded.any():
            cosines = self.components.reshape(-1, len(vector)) @ vector
            best[embedded] = np.maximum.reduceat(cosines, (np.cumsum(windows) - windows)[embedded])
        return best
