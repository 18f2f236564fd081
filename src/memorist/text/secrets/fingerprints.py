"""Recognises a secret that a user told earlier, in any conversation, by a short keyed hash of it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from string import punctuation
from typing import NamedTuple

from memorist.text.secrets.echoes import Secrets
from memorist.text.secrets.spans import Kind, Span

_SHORTEST, _LONGEST = 6, 200
_WORD = re.compile(rf"\S{{{_SHORTEST},}}")
_START = re.compile(r"(?<![A-Za-z0-9])\S")
_END = re.compile(r"\S(?![A-Za-z0-9])")


class Fingerprint(NamedTuple):
    length: int
    digest: str
    kind: Kind


class Fingerprints:
    def __init__(self, key: bytes = b"", stored: Sequence[Fingerprint] = ()) -> None:
        self._key = key
        self._kinds = {fingerprint.digest: Kind(fingerprint.kind) for fingerprint in stored}
        self._lengths = {fingerprint.length for fingerprint in stored}

    def add(self, secrets: Secrets) -> list[Fingerprint]:
        """Add the secrets that no ordinary word or number would match, and return their fingerprints."""
        added = []
        for value, kind in secrets.items():
            if _WORD.fullmatch(value) and _is_mixed(value) and len(value) <= _LONGEST:
                digest = self._digest(value)
                added.append(Fingerprint(len(value), digest, self._kinds.setdefault(digest, kind)))
                self._lengths.add(len(value))
        return added

    def find(self, text: str) -> Iterator[Span]:
        """Find each secret where it is not part of a longer word or number."""
        for word in _WORD.finditer(text) if self._kinds else ():
            if not _is_mixed(word[0]):
                continue
            ends = {last.end() for last in _END.finditer(text, *word.span())}
            for start in (first.start() for first in _START.finditer(text, *word.span())):
                for end in ends.intersection(start + length for length in self._lengths):
                    if _is_mixed(value := text[start:end]) and (kind := self._kinds.get(self._digest(value))):
                        yield Span(start, end, kind)

    def _digest(self, value: str) -> str:
        # Only 32 bits, so that many values share each digest.
        return hashlib.blake2b(value.encode(errors="replace"), key=self._key, digest_size=4).hexdigest()


def _is_mixed(word: str) -> bool:
    """Tell whether a word has letters, and also a digit or a symbol among them."""
    return not word.strip(punctuation).isalpha() and any(map(str.isalpha, word))
