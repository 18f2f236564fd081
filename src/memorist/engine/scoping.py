"""Resolves a request's group, topics and scopes. What it must name follows from the topics that it touches."""

from collections.abc import Iterable
from itertools import repeat

from memorist.models.groups import DEFAULT_GROUP, Topic
from memorist.models.problems import Cause, Problem
from memorist.models.reads import TopicFilter
from memorist.models.scopes import CONVERSATION_ID
from memorist.storage.database.base import Transaction
from memorist.storage.queries import groups
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Scope


def find_group(tx: Transaction, project_id: str, name: str | None) -> StoredGroup:
    name = DEFAULT_GROUP if name is None else name
    if (group := groups.by_name(tx, project_id, name)) is None:
        raise Problem(Cause.UNKNOWN_GROUP, f"There is no group {name[:80]!r}")
    return group


def find_topic(group: StoredGroup, name: str | None) -> Topic:
    if name is None and len(group.topics) == 1:
        return next(iter(group.topics.values()))
    if name not in group.topics:
        fault = "Name a topic" if name is None else f"There is no topic {name[:80]!r}"
        raise Problem(Cause.UNKNOWN_TOPIC, f"{fault}; group {group.name!r} has {', '.join(group.topics)}")
    return group.topics[name]


def for_writing(
    group: StoredGroup, topics: Iterable[Topic], user_id: str | None, properties: dict[str, str]
) -> list[Scope]:
    """Return the scope of each topic to write, or refuse a request that lacks a user or a property."""
    check_declared(group, properties)
    scopes = [Scope.of(group, topic, user_id, properties) for topic in topics]
    for scope in scopes:
        require_user(scope.topic, user_id)
        for name in scope.topic.scoping.scope_properties:
            if name not in properties:
                raise Problem(Cause.MISSING_SCOPE, f"Topic {scope.topic.topic_name!r} needs the property {name!r}")
    return scopes


def for_reading(
    group: StoredGroup, filters: list[TopicFilter] | None, user_id: str | None, properties: dict[str, str]
) -> list[Scope]:
    """Return the scope of each topic to read. A property that a scope leaves out matches all values."""
    check_declared(group, properties)
    scopes = []
    for chosen in filters or [TopicFilter(name=name) for name in group.topics]:
        topic, own = find_topic(group, chosen.name), chosen.properties or {}
        require_user(topic, user_id)
        if strays := [name for name in own if name not in topic.scoping.scope_properties]:
            raise Problem(Cause.UNKNOWN_PROPERTY, f"Topic {chosen.name!r} is not scoped by {strays[0][:80]!r}")
        values = {name: value for name, value in (properties | own).items() if value is not None}
        scopes.append(Scope.of(group, topic, user_id, values))
    return scopes


def for_prompt(
    group: StoredGroup, filters: list[TopicFilter] | None, user_id: str | None, properties: dict[str, str]
) -> list[Scope]:
    """Return the scope of each topic to quote. A prompt must not cross tenants because a property was left out."""
    scopes = for_reading(group, filters, user_id, properties)
    for scope, chosen in zip(scopes, filters or repeat(None), strict=False):
        named = {CONVERSATION_ID, *properties, *((chosen and chosen.properties) or ())}
        if missing := [name for name in scope.topic.scoping.scope_properties if name not in named]:
            detail = f"Topic {scope.topic.topic_name!r} needs the property {missing[0]!r}"
            raise Problem(Cause.MISSING_SCOPE, f"{detail}. To read all its values, set it to null in `topics`")
    return scopes


def whose(among: list[StoredGroup], user_id: str | None, *, all_users: bool) -> str | None:
    """Return the user whose runs a request means: "" for no user, and None for everyone."""
    if all_users and user_id is not None:
        raise Problem(Cause.CONFLICTING_FIELDS, "Give user_id or all_users, not both")
    if all_users or user_id is not None:
        return user_id
    if all(topic.scoping.user_scoped for group in among for topic in group.topics.values()):
        raise Problem(Cause.MISSING_SCOPE, "Every topic here is scoped by user, so give a user_id, or all_users")
    return ""


def require_user(topic: Topic, user_id: str | None) -> None:
    if topic.scoping.user_scoped and user_id is None:
        raise Problem(Cause.MISSING_SCOPE, f"Topic {topic.topic_name!r} is scoped by user, so give a user_id")


def check_declared(group: StoredGroup, properties: dict[str, str]) -> None:
    for name in properties:
        if name != CONVERSATION_ID and name not in group.scope_properties:
            raise Problem(Cause.UNKNOWN_PROPERTY, f"No topic of group {group.name!r} is scoped by {name[:80]!r}")
