"""Users: whoever has data under a user id."""

from datetime import datetime

from memorist.models.base import Reply, Request
from memorist.models.fields import Id, ResultLimit

JSON_LINES = "application/x-ndjson"
"""The media type of an export."""


class UserListRequest(Request):
    prefix: str | None = None
    """List only the users whose id starts with this text."""
    limit: ResultLimit | None = None
    """The maximum number of users on the page. Default: 20."""
    cursor: str | None = None
    """The `next_cursor` of the previous page."""


class User(Reply):
    """A user, with counts of what is stored about them in all groups."""

    user_id: str
    """Your own id for the user."""
    memories: int
    """The number of the user's own memories that are neither archived nor expired."""
    conversations: int
    """The number of the user's conversations."""
    messages: int
    """The number of messages in those conversations."""
    documents: int = 0
    """The number of the user's own documents."""
    unfinished_runs: int
    """The number of the user's runs that are queued, waiting in a buffer, or failed."""
    last_active_at: datetime | None
    """When a memory, conversation, document or run of the user was last written. Null if none is left."""


class UserPage(Reply):
    """One page of a list of users."""

    users: list[User]
    """The users, sorted by id."""
    next_cursor: str | None
    """The `cursor` to send for the next page. Null on the last page."""


class ExportRequest(Request):
    user_id: Id | None = None
    """The user to export. It is required, unless the API key is bound to a user."""
