"""Reads a file to import: an export of Memorist's, or mem0's memories."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from pydantic import ValidationError

from memorist.engine.exports.records import FORMAT, LINE, End, Header, Record
from memorist.models.errors import SetupError, describe_faults
from memorist.models.problems import Problem
from memorist.server.request_validation import check_value
from memorist.transfer import mem0
from memorist.transfer.formats import Format
from memorist.transfer.json_items import ListEnvelope, OversizedItem, items
from memorist.transfer.marks import is_withdrawn
from memorist.transfer.text import UnreadableFile, lines
from memorist.transfer.unread import unread_fields

_NOTHING_IMPORTED = "Nothing was imported"

log = logging.getLogger("memorist")


class LocatedRecord(NamedTuple):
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
        return describe_faults(error, max_faults=1)
    if isinstance(error, json.JSONDecodeError):
        return f"It is not JSON ({error.msg}, at column {error.colno})"
    return error.detail if isinstance(error, Problem) else str(error)


def read(file: IO[bytes], kind: Format, into: mem0.Destination) -> Iterator[LocatedRecord]:
    try:
        if kind == "mem0":
            yield from _of_mem0(items(file), into)
        elif kind == "export":
            yield from _of_export(_json_lines(file))
        else:
            yield from _of_export((f"Record {number}", value) for number, value in enumerate(items(file), 1))
    except UnreadableFile as error:
        raise SetupError(f"{error}. {_NOTHING_IMPORTED}.") from None


def _json_lines(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    for number, line in lines(file):
        if line.strip():
            with report_location(place := f"Line {number}"):
                value = json.loads(line)
            yield place, value


def _of_export(values: Iterator[tuple[str, Any]]) -> Iterator[LocatedRecord]:
    """Yield the records of one export, or of several after each other."""
    since_header: int | None = None
    for place, given in values:
        with report_location(place):
            value = _checked(given)
            if isinstance(value, dict) and value.get("type") == "memorist-export" and not _is_readable(value):
                raise ValueError(_about_format(value.get("format")))
            record = LINE.validate_python(value)
            since_header = _counted(record, since_header)
        if not isinstance(record, End):
            yield LocatedRecord(place, record)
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


def _of_mem0(found: Iterator[Any], into: mem0.Destination) -> Iterator[LocatedRecord]:
    """Yield the records of one output of mem0's `get_all`, or of several after each other."""
    number, last, without_zone, withdrawn, unread = 0, None, 0, 0, set[str]()
    for last in found:
        if isinstance(last, ListEnvelope):
            unread.update(last.unread)
        elif is_withdrawn(last):
            number, withdrawn = number + 1, withdrawn + 1
        else:
            unread.update(unread_fields(last, mem0.FIELDS))
            with report_location(place := f"Memory {(number := number + 1)}"):
                row, is_assumed = mem0.normalised(_checked(last))
                record, without_zone = mem0.as_record(row, into), without_zone + is_assumed
            yield LocatedRecord(place, record)
    if unread:
        log.warning("These fields of the file were not read: %s.", ", ".join(map(ascii, sorted(unread))))
    if withdrawn:
        log.warning("Memories that are marked as deleted or switched off were left out: %d.", withdrawn)
    if without_zone:
        log.warning("Times without a time zone were read as UTC. Memories with one: %d.", without_zone)
    if isinstance(last, ListEnvelope) and last.fields.get("next"):
        log.warning("The file's last page names a next one, so mem0 has more memories than it holds.")


def _checked(value: Any) -> Any:
    if isinstance(value, OversizedItem):
        raise ValueError(value.reason)
    # A line holds metadata a few levels deeper than a request does.
    check_value(value, "record", depth=-4)
    return value


def _refusal(place: str, reason: str, outcome: str = _NOTHING_IMPORTED) -> SetupError:
    return SetupError(f"{place}: {reason.rstrip('.')}. {outcome}.")
