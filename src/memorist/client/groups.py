"""`client.groups`"""

import builtins
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from memorist.client.calls import Call, Write, given, refused
from memorist.client.sessions import Resource, Session, operation
from memorist.models.fields import NAME_PATTERN
from memorist.models.groups import DEFAULT_GROUP, Group, GroupList, Pipeline, Topic


class Groups(Resource[Session]):
    """Read and define groups."""

    @operation
    def list(self) -> Call[builtins.list[Group]]:
        """Read every group, in order of name."""
        return (yield from self._api.call("GET /v1/groups", GroupList)).groups

    @operation
    def get(self, name: str = DEFAULT_GROUP) -> Call[Group]:
        """Read one group."""
        return self._api.call("GET /v1/groups/by-name", Group, query={"name": name})

    @operation
    def put(
        self,
        name: str,
        *,
        template: Literal["personalization", "continual_learning"] | None = None,
        options: Mapping[str, bool] | None = None,
        topics: Sequence[Topic | Mapping[str, Any]] | None = None,
        pipeline: Pipeline | Mapping[str, Any] | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Group]:
        """Create a group, or replace its definition. Its memories stay.

        Args:
            name: Letters, digits, `_` and `-`.
            template: A ready-made group, in place of `topics` and `pipeline`.
            options: The template's. `personalization` has `conversation_summary`.
            topics: Each is a [`Topic`][memorist.Topic], or a dict with its keys.
            pipeline: Default: extract from any input, merge with what is stored, commit.

        Raises:
            ConflictError: The change would leave memories or runs without their topic or step.
        """
        if not re.fullmatch(NAME_PATTERN, name):
            raise refused(f"A group's name has only letters, digits, _ and -, unlike {name!r}")
        body = given(template=template, options=options, topics=topics, pipeline=pipeline)
        return self._api.call(f"PUT /v1/groups/{name}", Group, Write(idempotency_key), body=body)
