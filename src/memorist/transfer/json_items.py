"""Streams the items of a JSON file, so that only one is in memory at a time."""

import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import IO, Any, NamedTuple

from ijson import JSONError, ObjectBuilder, sendable_list

# The C backend is faster, but it garbles half of a surrogate pair, or fails on it, and chat exports have those.
from ijson.backends.python import basic_parse_coro

from memorist.transfer import limits
from memorist.transfer.text import CUT_SHORT, PIECE_BYTES, UnreadableFile, pieces
from memorist.transfer.unread import unread_fields

_LISTS = ("results", "memories", "conversations")
# The parser's positions are not those of the file's lines.
_POSITION = re.compile(r"(?: at)?: line \d+ column .*$| at \d+$")
_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class OversizedItem:
    """Stands for an item that is over the limit."""

    reason = f"Its JSON is larger than the limit of {limits.ITEM_CHARACTERS // 2**20} MB"


class ListEnvelope(NamedTuple):
    """Follows the items of an object that holds their list."""

    fields: dict[str, Any]
    """The object's other fields."""

    @property
    def unread(self) -> list[str]:
        """The names of those that hold content, such as mem0's `relations`."""
        lists = [name for name, value in self.fields.items() if value and isinstance(value, list)]
        return [*lists, *unread_fields(self.fields, lists)]


def items(file: IO[bytes]) -> Iterator[Any]:
    """Yield the items of each array in the file, or of each object's list. Any other value is one item."""
    source = _JsonParser(file)
    with closing(source.events()) as events:
        for event, value in events:
            if event == "start_array":
                yield from chain.from_iterable(map(_item_or_its_results, _elements(events, source)))
            elif event == "start_map":
                yield from _object_or_its_list(events, source)
            else:
                yield value


class _JsonParser:
    """Feeds the parser no more than a line at a time, so that an error's line is known."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.line, self.position, self._parsed_through = 1, 0, 0

    def events(self) -> Generator[tuple[str, Any], None, None]:
        parser = basic_parse_coro(parsed := sendable_list(), multiple_values=True, use_float=True)
        fault = None
        try:
            for chunk in self._chunks():
                try:
                    parser.send(chunk.encode())
                except (JSONError, json.JSONDecodeError) as error:
                    reason = _POSITION.sub("", str(error))[:60].replace(r"symbol '\ufeff'", "byte order mark")
                    fault = f"Line {self.line}: It is not valid JSON ({reason})"
                    break
                self._parsed_through = self.position if parsed else self._parsed_through
                yield from parsed
                parsed.clear()
            parser.close()
        except JSONError:
            fault = CUT_SHORT
        finally:
            # Left to the garbage collector, a parser that is in the middle of a value would print a traceback.
            with suppress(JSONError):
                parser.close()
        yield from parsed
        if fault:
            raise UnreadableFile(fault)

    def _chunks(self) -> Iterator[str]:
        # The parser copies an unfinished string at each chunk, so a long one gets longer chunks.
        for line, chunk in pieces(self._file, lambda: max(PIECE_BYTES, self._unparsed // 8)):
            self.line, self.position = line, self.position + len(chunk)
            yield chunk
            if self._unparsed > limits.ITEM_CHARACTERS:
                raise UnreadableFile(f"Line {self.line}: {OversizedItem.reason}")

    @property
    def _unparsed(self) -> int:
        return self.position - self._parsed_through


_Events = Iterator[tuple[str, Any]]


def _elements(events: _Events, source: _JsonParser) -> Iterator[Any]:
    for event, value in events:
        if event == "end_array":
            return
        yield _value(event, value, events, source, source.position)


def _item_or_its_results(item: Any) -> list[Any]:
    """Open the pages of an array, as a program saves them that has called mem0's `get_all` several times."""
    is_page = isinstance(item, dict) and isinstance(item.get("results"), list)
    return [*item.pop("results"), ListEnvelope(item)] if is_page else [item]


def _object_or_its_list(events: _Events, source: _JsonParser) -> Iterator[Any]:
    fields, has_list, start = {}, False, source.position
    for event, name in events:
        if event == "end_map":
            break
        event, value = next(events)
        if name in _LISTS and event == "start_array":
            yield from _elements(events, source)
            has_list, start = True, source.position
        elif not isinstance(value := _value(event, value, events, source, start), OversizedItem):
            fields[name] = value
    if source.position - start > limits.ITEM_CHARACTERS:
        yield OversizedItem()
    else:
        yield ListEnvelope(fields) if has_list else fields


def _value(event: str, value: Any, events: _Events, source: _JsonParser, start: int) -> Any:
    """Build the value that begins with this event. Past the limit, only read to its end."""
    builder, depth, end = ObjectBuilder(), 0, start + limits.ITEM_CHARACTERS
    while True:
        if is_kept := source.position <= end:
            builder.event(event, value)
        depth += _DEPTHS.get(event, 0)
        if depth == 0:
            return builder.value if is_kept else OversizedItem()
        if depth > limits.NESTING:
            raise UnreadableFile(f"Line {source.line}: It is nested deeper than the limit of {limits.NESTING:,} levels")
        event, value = next(events)
