"""A batch of indexed texts, as arrays. A segment never changes, so threads can share it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from memorist.providers.embedder import Vectors
from memorist.search.encoding import COMPONENT, TERM, Query, unpacked_together
from memorist.storage.queries.searchable import Entry
from memorist.text.traits import Traits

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
    traits: NDArray[np.int64]
    """A row for each of the `Traits`, with a column for each text."""

    labels: list[Hashable]
    # Every occurrence of every term, sorted, with the text that it is in.
    terms: NDArray[np.uint64]
    term_owners: NDArray[np.int32]
    # Every window's vector, end to end, with the text that each belongs to.
    components: Vectors
    component_counts: NDArray[np.intp]
    known_cosines: dict[bytes, Vectors] | None = None
    """In place of the vectors, in a segment that was narrowed to one query."""

    @classmethod
    def build(cls, entries: Sequence[Entry]) -> Self:
        rows, labels, expiries, hashes, vectors, traits = zip(*entries, strict=True)
        lengths = np.array(list(map(len, hashes)), np.int32) // TERM.itemsize
        components, counts = unpacked_together(vectors)
        terms = np.frombuffer(b"".join(hashes), TERM)
        order = np.argsort(terms)
        places: dict[Hashable, int] = {}
        label_places = np.array([places.setdefault(label, len(places)) for label in labels], np.int32)
        return cls(
            rows=np.array(rows, np.int64),
            alive=(lengths > 0) | (counts > 0),
            expiries=np.array([np.inf if expiry is None else expiry / 10**6 for expiry in expiries]),
            lengths=lengths,
            label_places=label_places,
            traits=np.fromiter(chain.from_iterable(traits), np.int64).reshape(len(rows), -1).T.copy(),
            labels=list(places),
            terms=terms[order],
            term_owners=np.repeat(np.arange(len(entries), dtype=np.int32), lengths)[order],
            components=components,
            component_counts=counts,
        )

    @classmethod
    def merge(cls, segments: Sequence[Self]) -> Self:
        """Return one segment with the texts that are alive in any of these."""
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
            return np.concatenate([getattr(segment, name)[..., segment.alive] for segment in segments], axis=-1)

        return cls(
            rows=living("rows"),
            alive=living("alive"),
            expiries=living("expiries"),
            lengths=living("lengths"),
            label_places=np.array(label_places, np.int32),
            traits=living("traits"),
            labels=list(places),
            terms=all_terms[order],
            term_owners=np.concatenate(owners).astype(np.int32)[order],
            components=np.concatenate([segment._living_components for segment in segments]),
            component_counts=living("component_counts"),
        )

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def bytes(self) -> int:
        arrays = sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))
        return int(arrays) + _LABEL_BYTES * len(self.labels)

    @property
    def is_narrowed(self) -> bool:
        return self.known_cosines is not None

    def has(self, trait: str) -> bool:
        """Tell whether a trait is set for any of its texts. Most traits are rare, which spares a search the look."""
        return trait in self._traits_in_use

    @cached_property
    def _traits_in_use(self) -> set[str]:
        return {name for name, values in zip(Traits._fields, self.traits, strict=True) if values.any()}

    @cached_property
    def speakers(self) -> tuple[list[tuple[str, str | None]], NDArray[np.int32]]:
        """The distinct roles and names, and the place among them of each text's."""
        labels: list[Any] = self.labels
        places: dict[tuple[str, str | None], int] = {}
        of_label = np.array([places.setdefault((label.role, label.name), len(places)) for label in labels], np.int32)
        return list(places), of_label[self.label_places]

    def distinct(self, field: str) -> set[Any]:
        """Return the values that its labels have for a field."""
        if field not in self._distinct:
            self._distinct[field] = {getattr(label, field) for label in self.labels}
        return self._distinct[field]

    @cached_property
    def _distinct(self) -> dict[str, set[Any]]:
        return {}

    def trait(self, name: str) -> NDArray[np.int64]:
        values: NDArray[np.int64] = self.traits[Traits._fields.index(name)]
        return values

    def without(self, rows: Sequence[int]) -> Self:
        if not rows or min(rows) > self._last_row:
            return self
        gone = np.isin(self.rows, rows)
        return replace(self, alive=self.alive & ~gone) if gone.any() else self

    def narrowed(self, query: Query) -> Self:
        """Return a copy with only what this query needs, at a few dozen bytes a text."""
        whole = query.for_documents or query
        given = query.vector, query.vector_with_names, query.needed_direction, whole.vector
        vectors = [vector for vector in given if vector is not None]
        asked = [terms for terms in (query.terms, query.names, whole.terms) if terms is not None]
        wanted = np.isin(self.terms, np.concatenate([self.terms[:0], *asked]))
        return replace(
            self,
            terms=self.terms[wanted],
            term_owners=self.term_owners[wanted],
            components=np.empty(0, COMPONENT),
            known_cosines={key: self.similarities(vector) for key, vector in {v.tobytes(): v for v in vectors}.items()},
        )

    def candidates(self, accept: Accept, now: float) -> Mask:
        accepted = [accept(label) for label in self.labels]
        mask: Mask = self.alive if all(accepted) else self.alive & np.array(accepted)[self.label_places]
        return mask if self._first_expiry > now else mask & (self.expiries > now)

    def postings(self, terms: NDArray[np.uint64]) -> list[NDArray[np.int32]]:
        """Return, for each term, the texts that hold it, each as often as it does."""
        starts, ends = self.terms.searchsorted(terms, "left"), self.terms.searchsorted(terms, "right")
        return [self.term_owners[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def similarities(self, vector: Vectors, among: Mask | None = None) -> Vectors:
        """Return the cosine with the vector of each text, or of those in `among`.

        A text counts by its best window, and as 0 if it has no vectors.
        """
        if self.known_cosines is not None:
            known = self.known_cosines[vector.tobytes()]
            return known if among is None else known[among]
        matrix, windows = self.components.reshape(-1, len(vector)), self.component_counts // len(vector)
        if among is not None:
            matrix, windows = matrix[np.repeat(among, windows)], windows[among]
        # Not `@`, which shares the work among threads and, on a busy machine, spends longer waiting for them.
        cosines: Vectors = np.vecdot(matrix, vector)
        if self._even_count == len(vector):
            return cosines
        embedded = windows > 0
        best = np.zeros(len(windows), np.float32)
        if embedded.any():
            best[embedded] = np.maximum.reduceat(cosines, (np.cumsum(windows) - windows)[embedded])
        return best

    @property
    def _living_components(self) -> Vectors:
        is_whole = self.size == len(self.rows)
        return self.components if is_whole else self.components[np.repeat(self.alive, self.component_counts)]

    @cached_property
    def _even_count(self) -> int | None:
        """How many components each text has, if all have as many."""
        return int(self.component_counts[0]) if np.ptp(self.component_counts) == 0 else None

    @cached_property
    def _first_expiry(self) -> float:
        return float(self.expiries.min())

    @cached_property
    def _last_row(self) -> int:
        return int(self.rows.max())
