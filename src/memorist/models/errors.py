"""The root of the error tree, here because client and server both raise it."""

from pydantic import ValidationError


class MemoristError(Exception):
    """The base class of Memorist's own exceptions. Catch it last, and log it."""


class SetupError(MemoristError):
    """A client or server cannot start with its configuration, or a client was used after it was closed."""


def describe_faults(error: ValidationError, max_faults: int = 5) -> str:
    """Name the first fields of a file's entry that failed validation, and why."""
    faults = []
    for fault in error.errors()[:max_faults]:
        reason = "There is no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
        reason = reason.removeprefix("Value error, ").partition(" or instance of ")[0]
        faults.append(f"{'.'.join(map(str, fault['loc']))}: {reason}".removeprefix(": "))
    return "; ".join(faults)
