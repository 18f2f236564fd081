"""The answer of the health check."""

from memorist.models.base import Reply


class Health(Reply):
    """A sign of life from the server."""

    status: str
    """`healthy`."""
    service: str
    """`engram-memory-server`, the name that Engram's clients expect."""
    version: str
    """The server's version of Memorist."""
