"""The faults that a mocked server can be told to have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import httpx

from memorist.models.problems import ERRORS_PAGE, ProblemDetails
from memorist.providers.embedder import Embedder, Vectors, embed_queries
from memorist.server.errors import PROBLEM_JSON

FaultKind = int | Literal["disconnect", "timeout"]
"""A failure to simulate: an HTTP status from 400 to 599, a broken connection, or a timeout."""


@dataclass
class Fault:
    kind: FaultKind
    times: int | None
    path: str | None
    after_commit: bool

    def __post_init__(self) -> None:
        if self.kind not in ("disconnect", "timeout", *range(400, 600)):
            raise ValueError(f'A fault is a status from 400 to 599, "disconnect" or "timeout", not {self.kind!r}')
        if self.times is not None and self.times < 1:
            raise ValueError("times must be 1 or more, or None for every request")

    def strikes(self, request: httpx.Request) -> bool:
        """Whether this request is hit, which uses up one of the times."""
        if self.times == 0 or self.path not in (None, request.url.path):
            return False
        if self.times is not None:
            self.times -= 1
        return True

    def answer(self, request: httpx.Request) -> httpx.Response:
        if self.kind == "disconnect":
            kind = httpx.ReadError if self.after_commit else httpx.ConnectError
            raise kind("injected fault", request=request)
        if self.kind == "timeout":
            raise httpx.ReadTimeout("injected fault", request=request)
        problem = ProblemDetails(
            type=ERRORS_PAGE,
            code="injected-fault",
            title="Injected fault",
            status=self.kind,
            detail="An injected fault",
        )
        # Retry-After lets a client retry without making the test wait.
        headers = {"Content-Type": PROBLEM_JSON, "Retry-After": "0"}
        return httpx.Response(self.kind, headers=headers, content=problem.model_dump_json())


class BreakableEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self.timeout = embedder.timeout
        self.is_broken = False
        self._embedder = embedder

    def embed(self, texts: Sequence[str]) -> list[Vectors]:
        return self._working().embed(texts)

    def embed_queries(self, texts: Sequence[str]) -> list[Vectors]:
        return embed_queries(self._working(), texts)

    def _working(self) -> Embedder:
        if self.is_broken:
            raise RuntimeError("injected fault")
        return self._embedder
