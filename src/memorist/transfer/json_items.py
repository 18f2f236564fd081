"""Streams the items of a JSON file, so that only one is in memory at a time."""

import io
import json
import re
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any, NamedTuple

from ijson import JSONError, ObjectBuilder, sendable_list

# The C backend is faster, but it garbles half of a surrogate pair, or fails on it, and chat exports have those.
from ijson.backends.python import basic_parse_coro

from memorist.transfer import limits

NOT_UTF8 = "It is not UTF-8, and may be Windows-1252. Save the file as UTF-8"
UNDECODED = re.compile("[\udc80-\udcff]")

_LISTS = ("results", "memories", "conversations")
_CHUNK_CHARACTERS = 16 * 1024
_MARK_BETWEEN_DOCUMENTS = re.compile(r"(?:^|(?<=[\]}]))\ufeff(?=[\[{])")
# The parser's positions are not those of the file's lines.
_POSITION = re.compile(r"(?: at)?: line \d+ column .*$| at \d+$")
_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class BrokenJson(Exception):
    """The rest of the file cannot be read."""


class Oversized:
    """Stands for an item that is over the limit."""

    reason = f"Its JSON is larger than the limit of {limits.ITEM_CHARACTERS // 2**20} MB"


class Page(NamedTuple):
    """Follows the items of an object that holds their list."""

    fields: dict[str, Any]
    """The object's other fields."""


@contextmanager
def as_text(file: IO[bytes]) -> Iterator[io.TextIOWrapper]:
    """Read a file from its start. A byte that is not valid becomes half a surrogate pair, so its line can be named."""
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    try:
        yield text
    finally:
        if not text.closed:
            text.detach()


def items(text: io.TextIOWrapper) -> Iterator[Any]:
    """Yield the items of each array in the file, or of each object's list. Any other value is one item."""
    source = _Source(text)
    with closing(source.events()) as events:
        for event, value in events:
            if event == "start_array":
                yield from _elements(events, source)
            elif event == "start_map":
                yield from _object_or_its_list(events, source)
            else:
                yield value


class _Source:
    """Feeds the parser no more than a line at a time, so that an error's line is known."""

    def __init__(self, text: io.TextIOWrapper) -> None:
        self._text = text
        self.line, self.position, self._parsed_through = 1, 0, 0

    def events(self) -> Generator[tuple[str, Any], None, None]:
        parser = basic_parse_coro(parsed := sendable_list(), multiple_values=True, use_float=True)
        fault = None
        try:
            for chunk in self._chunks():
                try:
                    parser.send(chunk.encode())
                except (JSONError, json.JSONDecodeError) as error:
                    fault = f"Line {self.line}: It is not valid JSON ({_POSITION.sub('', str(error))[:60]})"
                    break
                self._parsed_through = self.position if parsed else self._parsed_through
                yield from parsed
                parsed.clear()
            parser.close()
        except JSONError:
            fault = "The file is cut short. Download or copy it again"
        except UnicodeError as error:
            fault = f"The file is not valid {self._text.encoding}: {error}"
        finally:
            # Left to the garbage collector, a parser that is in the middle of a value would print a traceback.
            with suppress(JSONError):
                parser.close()
        yield from parsed
        if fault:
            raise BrokenJson(fault)

    def _chunks(self) -> Iterator[str]:
        # The parser copies an unfinished string at each chunk, so a long one gets longer chunks.
        while chunk := self._text.readline(max(_CHUNK_CHARACTERS, (self.position - self._parsed_through) // 8)):
            self.position += len(chunk)
            valid, *rest = UNDECODED.split(chunk)
            if valid := _MARK_BETWEEN_DOCUMENTS.sub("", valid) if "\ufeff" in valid else valid:
                yield valid
            # A file that was cut short may end in a part of a character.
            if rest and (any(rest) or self._text.read(1)):
                raise BrokenJson(f"Line {self.line}: {NOT_UTF8}")
            if self.position - self._parsed_through > limits.ITEM_CHARACTERS:
                raise BrokenJson(f"Line {self.line}: {Oversized.reason}")
            self.line += chunk.endswith("\n")


_Events = Iterator[tuple[str, Any]]


def _elements(events: _Events, source: _Source) -> Iterator[Any]:
    for event, value in events:
        if event == "end_array":
            return
        yield _value(event, value, events, source, source.position)


def _object_or_its_list(events: _Events, source: _Source) -> Iterator[Any]:
    fields, has_list, start = {}, False, source.position
    for event, name in events:
        if event == "end_map":
            break
        event, value = next(events)
        if name in _LISTS and event == "start_array":
            yield from _elements(events, source)
            has_list, start = True, source.position
        elif not isinstance(value := _value(event, value, events, source, start), Oversized):
            fields[name] = value
    if source.position - start > limits.ITEM_CHARACTERS:
        yield Oversized()
    else:
        yield Page(fields) if has_list else fields


def _value(event: str, value: Any, events: _Events, source: _Source, start: int) -> Any:
    """Build the value that begins with this event. Past the limit, only read to its end."""
    builder, depth, end = ObjectBuilder(), 0, start + limits.ITEM_CHARACTERS
    while True:
        if is_kept := source.position <= end:
            builder.event(event, value)
        depth += _DEPTHS.get(event, 0)
        if depth == 0:
            return builder.value if is_kept else Oversized()
        if depth > limits.NESTING:
            raise BrokenJson(f"Line {source.line}: It is nested deeper than the limit of {limits.NESTING:,} levels")
        event, value = next(events)
