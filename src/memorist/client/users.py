"""`client.users`"""

from memorist.client.calls import Call, Pages, by_cursor, drop_none
from memorist.client.drivers import Resource, Session, operation, paged
from memorist.models import limits
from memorist.models.users import User, UserPage


class Users(Resource[Session]):
    """List the users of a project, and export one user's data."""

    @operation
    def list(self, *, prefix: str | None = None, limit: int = 20, cursor: str | None = None) -> Call[UserPage]:
        """List one page of users, sorted by id, each with counts and their last activity.

        Args:
            prefix: List only the users whose id starts with this text.
            limit: The maximum number of users on the page, up to 100.

        Returns:
            The page's `users`, and the `next_cursor` for the next page.
        """
        return self._page(prefix, limit, cursor)

    @paged
    def iterate(self, *, prefix: str | None = None) -> Pages[User]:
        """Iterate over all the users that `list` would return, fetching pages as they are needed."""
        return by_cursor(lambda cursor: self._page(prefix, limits.RESULTS, cursor), lambda page: page.users)

    @operation
    def export(self, user_id: str) -> Call[bytes]:
        """Download a user's conversations, memories with their history, documents and run inputs.

        Args:
            user_id: The user to export.

        Returns:
            The content of a JSON Lines file in the [export format](../../guides/export.md#the-format).

        Raises:
            NotFoundError: Nothing is stored under this id.
        """
        return self._api.call("POST /v1/users/export", bytes, body={"user_id": user_id})

    def _page(self, prefix: str | None, limit: int, cursor: str | None) -> Call[UserPage]:
        return self._api.call(
            "POST /v1/users/list", UserPage, body=drop_none(prefix=prefix, limit=limit, cursor=cursor)
        )
