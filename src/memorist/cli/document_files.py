"""Finds and reads the files that `memorist documents put` stores."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from memorist.cli.common import shown
from memorist.models import limits
from memorist.models.documents import DocumentFormat
from memorist.models.errors import SetupError

_MARKDOWN = (".md", ".markdown", ".mdx")
_IN_A_FOLDER = (*_MARKDOWN, ".txt")
_OTHER_FORMATS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm", ".epub", ".pages", ".zip")


class DocumentFile(NamedTuple):
    name: str
    path: Path

    @property
    def format(self) -> DocumentFormat:
        return "markdown" if self.path.suffix.lower() in _MARKDOWN else "text"

    def read(self) -> str:
        """Return the file's text, or name the reason why it cannot be a document."""
        path, place = self.path, shown(self.path)
        if (suffix := path.suffix.lower()) in _OTHER_FORMATS:
            raise SetupError(f"{place} is a {suffix} file. Convert it to Markdown or plain text first.")
        if (size := path.stat().st_size) > limits.DOCUMENT_BYTES:
            raise SetupError(f"{place} has {size:,} bytes; the limit is {limits.DOCUMENT_BYTES:,}. Split the file.")
        try:
            return path.read_text("utf-8-sig")
        except UnicodeDecodeError as error:
            raise SetupError(f"{place} is not UTF-8 text, from byte {error.start:,}. Save it as UTF-8.") from None


def find_files(paths: list[Path]) -> list[DocumentFile]:
    """Name each file by its path inside the folder that was given, or else by its own name."""
    found: dict[str, DocumentFile] = {}
    for path in paths:
        files = list(_in_folder(path)) if path.is_dir() else [DocumentFile(path.name, path)]
        if not files:
            raise SetupError(f"The folder {shown(path)} has no file that ends in {', '.join(_IN_A_FOLDER)}.")
        for file in files:
            if (first := found.setdefault(file.name, file)) != file:
                raise SetupError(f"{shown(first.path)} and {shown(file.path)} would have one name. Give their folder.")
    return list(found.values())


def _in_folder(folder: Path) -> Iterator[DocumentFile]:
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in inside.parts)
        if path.suffix.lower() in _IN_A_FOLDER and path.is_file() and not is_hidden:
            yield DocumentFile(inside.as_posix(), path)
