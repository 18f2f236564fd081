"""Cuts a text into overlapping windows of tokens that fit a model, each with the prefix and the special tokens."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from memorist.models.errors import SetupError
from memorist.providers.embedder import OVERLAP_TOKENS, WINDOW_TOKENS, window_slices

_LEAST_ROOM = 4


class Window(NamedTuple):
    ids: list[int]
    first: int
    """The place of the first token after the prefix, or 0 if there is no prefix."""


class Windows:
    def __init__(self, tokenizer: Path, max_tokens: int, *, lowercases: bool) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._max_tokens, self._lowercases = max_tokens, lowercases

    def of(self, text: str, prefix: str) -> Iterator[Window]:
        if self._lowercases:
            text, prefix = text.lower(), prefix.lower()
        # As one string, since a tokenizer may join the prefix's last space to the first word.
        encoded = self._tokenizer.encode(prefix + text.strip())
        ids, places = encoded.ids, enumerate(zip(encoded.sequence_ids, encoded.offsets, strict=True))
        own = [at for at, (sequence, (_, end)) in places if sequence is not None and end > len(prefix)]
        if not own:
            yield Window(ids or [0], 0)
            return
        head, body, tail = ids[: own[0]], ids[own[0] : own[-1] + 1], ids[own[-1] + 1 :]
        if (room := self._max_tokens - len(head) - len(tail)) < _LEAST_ROOM:
            raise SetupError(f"The prefix {prefix!r} leaves no room in the model's {self._max_tokens} tokens.")
        # Even if the model takes more: one vector for a long text would blur each fact in it.
        width = min(room, WINDOW_TOKENS)
        for part in window_slices(len(body), width, width * OVERLAP_TOKENS // WINDOW_TOKENS):
            yield Window([*head, *body[part], *tail], len(head) if prefix else 0)
