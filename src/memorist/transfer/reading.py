"""Reads a file to import: an export of Memorist's, or mem0's memories."""

import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from pydantic import ValidationError

from memorist.engine.exports.records import FORMAT, LINE, End, Header, Record
from memorist.models.errors import SetupError
from memorist.models.problems import Problem
from memorist.server.request_validation import check_value
from memorist.transfer import mem0

_NOT_BLANK = re.compile(r"[^\s\ufeff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOTHING_IMPORTED = "Nothing was imported"

log = logging.getLogger("memorist")


class Located(NamedTuple):
    place: str
    """Such as "Line 7"."""
    record: Record | Header


@contextmanager
def report_location(place: str, outcome: str = _NOTHING_IMPORTED) -> Iterator[None]:
    """Name the place of whatever is refused, and say what that means for the import."""
    try:
        yield
    except (Problem, ValueError, RecursionError) as error:
        raise _refusal(place, reason_of(error), outcome) from None


def reason_of(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
    if isinstance(error, json.JSONDecodeError):
        return f"It is not JSON ({error.msg}, at column {error.colno})"
    return error.detail if isinstance(error, Problem) else str(error)


def read(file: "io.BufferedReader[Any]", into: mem0.Destination) -> Iterator[Located]:
    # A byte that cannot be decoded becomes half a surrogate pair, so that its line can be named.
    text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="surrogateescape")
    try:
        numbered = _decoded(text)
        lines = ((number, line) for number, line in numbered if line.strip())
        if (first := next(lines, None)) is None:
            raise SetupError("The file is empty.")
        if not _is_header(first[1]):
            yield from _of_mem0("\n" * (first[0] - 1) + first[1] + "".join(line for _, line in numbered), into)
        elif into != mem0.Destination():
            raise SetupError("--user, --group and --topic are for mem0's memories. An export names its own.")
        else:
            yield from _of_export(chain([first], lines))
    except UnicodeError as error:
        raise SetupError(f"The file is not valid {text.encoding}: {error}. Nothing was imported.") from None


def _decoded(text: Iterable[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text, 1):
        if _UNDECODED.search(line):
            raise _refusal(f"Line {number}", "It is not UTF-8, and may be Windows-1252. Save the file as UTF-8")
        yield number, line


def _is_header(line: str) -> bool:
    if '"memorist-export"' not in line:
        return False
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return True  # A broken one, which will be named.
    return isinstance(value, dict) and value.get("type") == "memorist-export"


def _of_export(lines: Iterator[tuple[int, str]]) -> Iterator[Located]:
    """Yield the records of one export, or of several after each other."""
    since_header: int | None = None
    for number, line in lines:
        with report_location(place := f"Line {number}"):
            value = _checked(json.loads(line.removeprefix("\ufeff")))
            if isinstance(value, dict) and value.get("type") == "memorist-export" and not _is_readable(value):
                raise ValueError(_about_format(value.get("format")))
            record = LINE.validate_python(value)
            since_header = _counted(record, since_header)
        if not isinstance(record, End):
            yield Located(place, record)
    if since_header is not None:
        raise SetupError('The file was cut short: its last line is not of the type "end". Nothing was imported.')


def _is_readable(header: dict[str, object]) -> bool:
    """Return whether this release reads an export format. Each format only adds to the one before it."""
    return header.get("format") in range(1, FORMAT + 1)


def _about_format(given: object) -> str:
    if isinstance(given, int) and given > FORMAT:
        return f"The file is in format {given}, and this release reads up to {FORMAT}. Upgrade Memorist"
    return f'Its "format" must be a number from 1 to {FORMAT}'


def _counted(record: Record | Header | End, so_far: int | None) -> int | None:
    """Return how many records the export has had, or None once it has ended."""
    if isinstance(record, Header):
        if so_far is not None:
            raise ValueError("Another export begins here, so the one before it was cut short")
        return 0
    if so_far is None:
        raise ValueError("It comes after the export's end")
    if not isinstance(record, End):
        return so_far + 1
    if record.records not in (None, so_far):
        raise ValueError(
            f"The export was written with {record.records:,} records, and has {so_far:,}. "
            'If you edited it, take "records" out of this line'
        )
    return None


def _of_mem0(text: str, into: mem0.Destination) -> Iterator[Located]:
    """Yield the records of one output of mem0's `get_all`, or of several after each other."""
    start, number, document, without_zone = 0, 0, None, 0
    while following := _NOT_BLANK.search(text, start):
        try:
            document, start = json.JSONDecoder().raw_decode(text, following.start())
        except (ValueError, RecursionError) as error:
            place = f"Line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "The file"
            raise _refusal(
                place, f"It is neither an export nor JSON from mem0 ({getattr(error, 'msg', error)})"
            ) from None
        with report_location("The file"):
            found = mem0.memories_in(document)
        for each in found:
            with report_location(place := f"Memory {(number := number + 1)}"):
                row, is_assumed = mem0.normalised(_checked(each))
                record, without_zone = mem0.as_record(row, into), without_zone + is_assumed
            yield Located(place, record)
    if without_zone:
        log.warning("Times without a time zone were read as UTC. Memories with one: %d.", without_zone)
    if isinstance(document, dict) and document.get("next"):
        log.warning("The file's last page names a next one, so mem0 has more memories than it holds.")


def _checked(value: Any) -> Any:
    # A line holds metadata a few levels deeper than a request does.
    check_value(value, "it", depth=-4)
    return value


def _refusal(place: str, reason: str, outcome: str = _NOTHING_IMPORTED) -> SetupError:
    return SetupError(f"{place}: {reason.rstrip('.')}. {outcome}.")
