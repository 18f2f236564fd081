"""Reads a file to import as text, a line at a time."""

import io
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import IO

from webencodings import IncrementalDecoder

CUT_SHORT = "The file is cut short. Download or copy it again"
PIECE_BYTES = 16 * 1024


class UnreadableFile(Exception):
    """The rest of the file cannot be read."""


def pieces(file: IO[bytes], max_bytes: Callable[[], int] = lambda: PIECE_BYTES) -> Iterator[tuple[int, str]]:
    """Yield the text from the file's start, in pieces that each lie within one line, with that line's number.

    The file is UTF-8, or UTF-16 with a byte order mark.
    """
    file.seek(0)
    decoder, line, is_at_end = IncrementalDecoder("utf-8", "strict"), 1, False
    while not is_at_end:
        is_at_end = not (chunk := file.readline(max_bytes()))
        try:
            text = decoder.decode(chunk, final=is_at_end)
        except UnicodeDecodeError as error:
            fault = f"Line {line}: It is not {error.encoding.upper()}. Save the file as UTF-8"
            raise UnreadableFile(CUT_SHORT if is_at_end else fault) from None
        for piece in io.StringIO(text):
            yield line, piece
            line += piece.endswith("\n")


def lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Yield each whole line with its number."""
    for number, of_line in groupby(pieces(file), itemgetter(0)):
        yield number, "".join(piece for _, piece in of_line)
