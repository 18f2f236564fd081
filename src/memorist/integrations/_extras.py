"""Names the extra that a missing framework comes with."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'This needs the extra memorist[{extra}] ({error}). In a clone, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
