"""The root of the error tree, here because client and server both raise it."""


class MemoristError(Exception):
    """The base of every error that this package raises."""


class SetupError(MemoristError):
    """A client or server cannot start as configured, or was used after it was closed."""
