"""Finds the JSON files in an export's ZIP file or folder, and reports the other files as not read."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from memorist.transfer import limits
from memorist.transfer.chats.report import ImportReport
from memorist.transfer.formats import copied, is_zip

# Not the user's uploads, which ChatGPT names `file-…` and packs into `Files_…`.
_WANTED = re.compile(r"(?!files?[-_]).*\.(?:zip|jsonl?)", re.IGNORECASE)
_OF_THE_SYSTEM = re.compile(r"\._.*|\.DS_Store|Thumbs\.db")
_ENCRYPTED = 0x1
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_UNZIP = "Unzip it yourself, and import the folder"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)

_UPLOAD_ID = re.compile(r"file[-_][^\W_]+")


class Uploads:
    """The user's files in a ZIP file or folder. Only those that hold pasted text are ever read."""

    def __init__(self, readers: Mapping[str, Callable[[], bytes]], report: ImportReport) -> None:
        self._readers, self._report = readers, report
        self._places = {
            found[0]: place for place in readers if (found := _UPLOAD_ID.match(PureWindowsPath(place).name))
        }

    def text_of(self, upload_id: str) -> str | None:
        """Return None if the file is missing, or is not readable text."""
        try:
            text = self._readers[place := self._places[upload_id]]().decode("utf-8-sig")
        except (KeyError, OSError, *_DAMAGE):
            return None
        self._report.unread_files.discard(place)
        return text


ConversationFiles = Iterator[tuple[str, IO[bytes], Uploads]]
"""Each file's name, the file, and the uploads beside it. They are open until the next is taken."""


def in_folder(folder: Path, report: ImportReport) -> ConversationFiles:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    uploads = Uploads({name: path.read_bytes for name, path in paths.items()}, report)
    for name in [name for name in paths if _take(name, report)]:
        try:
            with paths[name].open("rb") as file:
                yield from in_file(file, name, report, uploads)
        except OSError as error:
            report.add_error(name, error.strerror or str(error))


def in_file(file: IO[bytes], name: str, report: ImportReport, beside: Uploads | None = None) -> ConversationFiles:
    allowance = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * file.seek(0, io.SEEK_END))
    return _Unpacker(allowance, report).files_in(file, name, beside or Uploads({}, report), depth=1)


class _Unpacker:
    """Reads one file, and the ZIP files inside it, within one allowance of bytes. It writes no named file."""

    def __init__(self, allowance: int, report: ImportReport) -> None:
        self._allowance, self._unpacked, self._report = allowance, 0, report

    def files_in(self, file: IO[bytes], name: str, beside: Uploads, depth: int) -> ConversationFiles:
        if not is_zip(file):
            yield name, file, beside
        elif depth > limits.ZIP_DEPTH:
            self._report.add_error(name, f"ZIP files are nested deeper than the limit of {limits.ZIP_DEPTH}")
        else:
            try:
                archive = zipfile.ZipFile(file)
            except _DAMAGE:
                return self._report.add_error(name, "The ZIP file is damaged or cut short. Download it again")
            with archive:
                yield from self._members(archive, name, depth)

    def _members(self, archive: zipfile.ZipFile, name: str, depth: int) -> ConversationFiles:
        files = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
        wanted = [entry for entry in files if _take(f"{name}/{entry.filename}", self._report)]
        # zipfile reads no more of a member than the size that it declares.
        if (total := self._unpacked + sum(entry.file_size for entry in wanted)) > self._allowance:
            limit = f"{self._allowance / 2**20:,.0f} MB"
            return self._report.add_error(name, f"It unpacks to more than its limit of {limit}. {_UNZIP}")
        self._unpacked = total
        readers = {f"{name}/{entry.filename}": partial(self._upload, archive, entry) for entry in files}
        uploads = Uploads(readers, self._report)
        for member in sorted(wanted, key=lambda entry: entry.filename):
            place = f"{name}/{member.filename}"
            if member.flag_bits & _ENCRYPTED:
                self._report.add_error(place, f"It is encrypted with a password. {_UNZIP}")
            elif member.compress_type not in _METHODS:
                self._report.add_error(place, f"It is compressed by another method than Deflate. {_UNZIP}")
            else:
                yield from self._member(archive, member, place, uploads, depth)

    def _upload(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        total = self._unpacked + member.file_size
        if total > self._allowance or member.flag_bits & _ENCRYPTED or member.compress_type not in _METHODS:
            raise zipfile.BadZipFile
        self._unpacked = total
        with archive.open(member) as file:
            return file.read(member.file_size)

    def _member(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: str, beside: Uploads, depth: int
    ) -> ConversationFiles:
        with ExitStack() as stack:
            try:
                if member.header_offset < 0:
                    raise zipfile.BadZipFile
                # Unpacked first, since the checksum is at the end, and garbled text must not be stored.
                copy = stack.enter_context(copied(stack.enter_context(archive.open(member))))
            except _DAMAGE:
                return self._report.add_error(place, "The ZIP file is damaged here. Download it again")
            yield from self.files_in(copy, place, beside, depth + 1)


def _take(place: str, report: ImportReport) -> bool:
    """Tell whether to read a file. If not, put it in the report."""
    if _OF_THE_SYSTEM.fullmatch(name := PureWindowsPath(place).name):
        return False
    if not (is_wanted := bool(_WANTED.fullmatch(name))):
        report.unread_files.add(place)
    return is_wanted
