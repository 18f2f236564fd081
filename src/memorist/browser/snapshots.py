"""What a server holds, for a reader to look at."""

from typing import Any, NamedTuple

from memorist.engine import Caller, Engine
from memorist.models.filters import Filter
from memorist.models.groups import Group
from memorist.models.reads import ListRequest, TopicFilter
from memorist.models.runs import Run, RunListRequest
from memorist.storage import partitions

MOST_MEMORIES = 50
MOST_RUNS = 10


class Snapshot(NamedTuple):
    memories: list[dict[str, Any]]
    memory_count: int
    runs: list[dict[str, Any]]


def snapshot(engine: Engine) -> Snapshot:
    caller = Caller(engine.default_project_id)
    groups = {group.group_id: group for group in engine.groups.list_all(caller).groups}
    memories, count = [], 0
    for request in (request for group in groups.values() for request in _lists_of(engine, group)):
        page = engine.retrieval.list_page(caller, request)
        memories += [memory.model_dump(mode="json", exclude={"sources"}) for memory in reversed(page.memories)]
        count += engine.retrieval.count(caller, request).count if page.next_cursor else page.total
    runs = engine.run_records.list_page(caller, RunListRequest(all_users=True, limit=MOST_RUNS)).runs
    return Snapshot(memories, count, [_with_way(engine, caller, run, groups[run.group_id]) for run in reversed(runs)])


def _lists_of(engine: Engine, group: Group) -> list[ListRequest]:
    with engine.database.read() as tx:
        users = partitions.users_of(tx, group.group_id)
    return [
        ListRequest(group=group.name, user_id=user, topics=topics, where=Filter(archived=None), limit=MOST_MEMORIES)
        for user in users
        if (
            topics := [
                TopicFilter(name=topic.topic_name) for topic in group.topics if topic.scoping.user_scoped == bool(user)
            ]
        )
    ]


def _with_way(engine: Engine, caller: Caller, run: Run, group: Group) -> dict[str, Any]:
    return {
        **run.model_dump(mode="json", include={"status", "outcome", "error", "input_type", "starting_step", "user_id"}),
        "pipeline": group.pipeline.model_dump()["steps"],
        "taken": [step.model_dump(mode="json") for step in engine.run_records.trace(caller, run.run_id).steps],
    }
