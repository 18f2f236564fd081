"""Turns text into what is stored for search, and a query into what is compared with that."""

import hashlib
import logging
import traceback
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memorist.models import limits
from memorist.models.messages import ChatMessage, embedded_text, searchable_text
from memorist.models.problems import Cause, Problem
from memorist.models.reads import MinSimilarity, RetrievalType
from memorist.providers import tracing
from memorist.providers.embedder import Embedder, Vectors, embed_queries
from memorist.providers.minilm import MiniLM
from memorist.providers.quotas import waiting_for_quotas
from memorist.search.calibration import UNCHANGED, Calibration, Scale
from memorist.storage.queries.searchable import INNER_TERMS_MARK, Encoded
from memorist.text.terms import document_terms, identifiers, inner_terms, normalise, query_terms

# Little-endian, so that a database file can move between machines.
TERM = np.dtype("<u8")
COMPONENT, _HALF = np.dtype("<f4"), np.dtype("<f2")
# Vectors are stored in half precision after this byte. Formats before 0004 used single precision, with no such byte.
_HALF_PRECISION_MARK = b"h"
BUILT_IN_DIMENSIONS = 384

log = logging.getLogger("memorist")


class Query(NamedTuple):
    """Either part is None if the search does not use it."""

    terms: NDArray[np.uint64] | None
    vector: Vectors | None
    names: NDArray[np.uint64] | None = None
    """The terms of the speakers' names, which were taken out of the other two."""
    vector_with_names: Vectors | None = None
    scale: Scale = UNCHANGED
    """Puts the cosines with `vector` on the scale that the floor and the ranking's constants are in."""
    for_documents: "Query | None" = None
    """The query with the text that was pasted into it, such as an error message, which a manual may explain."""
    needed_direction: Vectors | None = None
    """Where the facts that a recall's query needs tend to lie."""


class Encoder:
    def __init__(self, embedder: Embedder | None) -> None:
        self.embedder = embedder
        self.calibration: Calibration | None = None

    @property
    def is_built_in(self) -> bool:
        return self.embedder is not None and self.embedder.name == MiniLM.name

    @property
    def dimensions(self) -> int | None:
        """The length of the embedder's vectors. It is not known for one that could not be calibrated."""
        if self.is_built_in:
            return BUILT_IN_DIMENSIONS
        return self.calibration.statement_centres.shape[1] if self.calibration else None

    @property
    def timeout(self) -> float:
        return self.embedder.timeout if self.embedder else 0

    def encode_all(self, texts: Sequence[str]) -> list[Encoded]:
        return self._encode(texts, texts)

    def encode_messages(self, messages: Sequence[ChatMessage]) -> list[Encoded]:
        return self._encode(list(map(searchable_text, messages)), list(map(embedded_text, messages)))

    def query(self, text: str, retrieval: RetrievalType, min_similarity: MinSimilarity | None = None) -> Query:
        text = shortened(text)
        terms = None if retrieval == "vector" else np.frombuffer(hashed(query_terms(text)), TERM)
        if retrieval == "bm25" or (retrieval == "hybrid" and self.embedder is None):
            return Query(terms, None)
        mean = self._embed([text], as_queries=True)[0].mean(axis=0)
        vector = mean / np.linalg.norm(mean)
        if self.calibration is None:
            return Query(terms, vector)
        # A caller who gives a threshold, or who asks for cosines as scores, means the embedder's own.
        corrects = min_similarity == "auto" or (min_similarity is None and retrieval == "hybrid")
        vector, scale = self.calibration.applied_to(text, vector, corrects=corrects)
        return Query(terms, vector, scale=scale)

    def stored_as_query(self, text: str, encoded: Encoded) -> Query:
        """Make a query of a text that is encoded already, to find the stored texts that are like it."""
        terms = np.frombuffer(hashed(query_terms(shortened(text))), TERM)
        if not (encoded.vectors and self.dimensions):
            return Query(terms, None)
        mean = unpacked(encoded.vectors).reshape(-1, self.dimensions).mean(axis=0)
        vector = mean / np.linalg.norm(mean)
        return Query(terms, vector, scale=self.calibration.scale_near(vector) if self.calibration else UNCHANGED)

    @waiting_for_quotas()
    def measure_calibration(self) -> Calibration | None:
        return Calibration.measure(partial(self._embed, as_queries=True), self._embed)

    def _encode(self, for_terms: Sequence[str], for_vectors: Sequence[str]) -> list[Encoded]:
        vectors: dict[str, bytes] = {}
        if self.embedder and (wanted := [text for text in dict.fromkeys(for_vectors) if text.strip()]):
            embedded = zip(wanted, self._embed(wanted), strict=True)
            vectors = {text: _HALF_PRECISION_MARK + windows.astype(_HALF).tobytes() for text, windows in embedded}
        terms = {text: stored_terms(text) for text in dict.fromkeys(for_terms)}
        return [
            Encoded(terms[whole], vectors.get(start, b"") if self.embedder else None)
            for whole, start in zip(for_terms, for_vectors, strict=True)
        ]

    def _embed(self, texts: list[str], *, as_queries: bool = False) -> list[Vectors]:
        if self.embedder is None:
            raise Problem(Cause.NO_EMBEDDER, "Search by vector needs an embedder, and this server has none")
        try:
            with tracing.span("embed", {"memorist.texts": len(texts)}):
                return embed_queries(self.embedder, texts) if as_queries else self.embedder.embed(texts)
        except Exception as error:
            # Only our own errors are known to be free of users' text.
            reason = error.detail if isinstance(error, Problem) else type(error).__name__
            trace = "" if isinstance(error, Problem) else "\n" + "".join(traceback.format_tb(error.__traceback__))
            log.error("The embedder failed: %s%s", reason, trace)
            raise Problem(Cause.EMBEDDER_FAILED, f"The embedder failed: {reason}") from error


def stored_terms(text: str) -> bytes:
    """Hash the terms of a text's words and then, after a mark, those inside its identifiers."""
    inner = hashed([term for identifier in identifiers(text) for term in inner_terms(identifier)])
    return hashed(document_terms(text)) + (inner and INNER_TERMS_MARK + inner)


def unpacked(vectors: bytes | None) -> Vectors:
    """Return the components of a text's stored vectors, end to end."""
    if vectors and len(vectors) % 2:
        return np.frombuffer(vectors[1:], _HALF).astype(COMPONENT)
    return np.frombuffer(vectors or b"", COMPONENT)


def unpacked_together(texts: Sequence[bytes | None]) -> tuple[Vectors, NDArray[np.intp]]:
    """Return the components of many texts' stored vectors, end to end, and how many each text has."""
    stored = [vectors or b"" for vectors in texts]
    sizes = np.array(list(map(len, stored)), np.intp)
    if (sizes[sizes % 2 == 0] > 0).any():
        each = list(map(unpacked, stored))
        return np.concatenate(each), np.array(list(map(len, each)), np.intp)
    halves = np.frombuffer(b"".join([vectors[1:] for vectors in stored]), _HALF)
    return halves.astype(COMPONENT), sizes // _HALF.itemsize


def shortened(query: str) -> str:
    """Keep the start and the end of a long query, which is where a question stands beside pasted text."""
    half = limits.QUERY_CHARACTERS // 2
    return query if len(query) <= limits.QUERY_CHARACTERS else f"{query[: half - 1]}\n{query[-half:]}"


def fingerprint(text: str, speaker: str | None = None) -> str:
    """Hash a text, ignoring case, spacing and a closing full stop. Another speaker's same words are no repeat."""
    plain = " ".join(normalise("NFC", text).casefold().replace("’", "'").split())
    plain = plain.rstrip(".!。！ ") + (f"\0{speaker}" if speaker else "")
    return hashlib.sha256(plain.encode()).hexdigest()[:32]


def noise_fingerprint(text: str) -> str:
    """Hash a text that was kept by mistake, so that the user who says it in earnest makes a new memory."""
    return fingerprint(text, "\0")


def hashed(terms: list[str]) -> bytes:
    digests = {term: hashlib.blake2b(term.encode(), digest_size=TERM.itemsize).digest() for term in set(terms)}
    return b"".join(map(digests.__getitem__, terms))
