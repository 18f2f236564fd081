"""A list on disk, since a file to import may be larger than memory."""

import pickle
import tempfile
from array import array
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Spool(Generic[T]):
    """Its file has no name, so only this process can write what it unpickles."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = array("q", [0])

    def append(self, item: T) -> None:
        self._file.seek(self._ends[-1])
        pickle.dump(item, self._file)
        self._ends.append(self._file.tell())

    def __getitem__(self, index: int) -> T:
        self._file.seek(self._ends[index])
        item: T = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def close(self) -> None:
        self._file.close()
