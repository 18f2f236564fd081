"""Makes, changes and shows groups."""

from datetime import datetime

from memorist.engine import scoping
from memorist.engine.groups.templates import DEFAULT_PIPELINE, USER_KNOWLEDGE, Definition, definition_of
from memorist.engine.services import Caller, Services
from memorist.engine.unit_of_work import UnitOfWork, Written
from memorist.models.groups import DEFAULT_GROUP, Group, GroupList, GroupRequest, Scoping, Topic
from memorist.models.problems import Cause, Problem
from memorist.pipeline import graph
from memorist.pipeline.steps import buffer
from memorist.storage.database.base import Transaction
from memorist.storage.queries import groups, memories, run_states, runs
from memorist.storage.queries.groups import StoredGroup
from memorist.storage.queries.memory_records import Scope
from memorist.storage.queries.runs import StoredRun


def ensure_project(tx: Transaction, name: str) -> str:
    """Return a project's id, and create the project with its default group if it is new."""
    if (project_id := groups.find_project(tx, name)) is None:
        groups.save(tx, project_id := groups.add_project(tx, name), DEFAULT_GROUP, [USER_KNOWLEDGE], DEFAULT_PIPELINE)
    return project_id


def list_all(caller: Caller, services: Services) -> GroupList:
    with services.database.read() as tx:
        return GroupList(groups=[_present(group) for group in groups.of_project(tx, caller.project_id)])


def get(caller: Caller, services: Services, name: str | None) -> Group:
    with services.database.read() as tx:
        return _present(scoping.find_group(tx, caller.project_id, name))


def put(caller: Caller, services: Services, name: str, request: GroupRequest) -> Group:
    caller.require_project_key("change a group")
    definition = definition_of(request)

    def perform(tx: Transaction) -> Written[Group]:
        wanted, old = definition, groups.by_name(tx, caller.project_id, name)
        # An application that defines its group at each start must not undo a period that was set in the console.
        if old and request.keep_messages_days is None:
            wanted = definition._replace(keep_messages_days=old.keep_messages_days)
        group = define(tx, caller.project_id, name, wanted, services.clock())
        return Written(group.id, _present(group))

    def replay(tx: Transaction, group_id: str) -> Group:
        return _present(groups.by_id(tx, group_id))

    return UnitOfWork(services, caller, None, name, whole_project=True).once(["group", name, request], perform, replay)


def define(tx: Transaction, project_id: str, name: str, definition: Definition, now: datetime) -> StoredGroup:
    """Create or replace a group. The caller holds the project's lock."""
    old = groups.by_name(tx, project_id, name)
    new = groups.by_id(tx, groups.save(tx, project_id, name, *definition))
    if old and old != new:
        _migrate_unfinished_runs(tx, old, new, now)
    return new


def _migrate_unfinished_runs(tx: Transaction, old: StoredGroup, new: StoredGroup, now: datetime) -> None:
    """Put unfinished runs on the new definition, or refuse it if anything would be stranded."""
    unfinished = runs.matching(tx, old.project_id, ("running", "gathering", "failed"), group_id=old.id)
    for name, topic in old.topics.items():
        if _shape(topic) != _shape(new.topics.get(name)):
            refusal = f"Topic {name!r} cannot go, or change its scope or bound, while"
            if memories.any_in_topic(tx, old, name):
                raise Problem(Cause.GROUP_IN_USE, f"{refusal} it holds memories")
            if unfinished:
                raise Problem(Cause.GROUP_IN_USE, f"{refusal} runs are under way, in a buffer or failed")
    steps = graph.steps_by_id(new.pipeline)
    for run in unfinished:
        is_gathering = run.status == "gathering"
        waits_at = [str(run.buffer_step)] if is_gathering else [task["step"] for task in runs.agenda_of(tx, run)]
        for step_id in set(waits_at) - {graph.MAINTENANCE_COMMIT.id}:
            _check_can_continue(run, step_id, old, new)
        if is_gathering:
            buffer.schedule(tx, run, steps[waits_at[0]], now)
        elif run.lease:
            # Its worker has the old graph in hand, so it starts its turn again.
            run_states.revoke_leases(tx, [run.row], now)


def _shape(topic: Topic | None) -> object:
    return topic and (topic.is_bounded, topic.scoping.user_scoped, set(topic.scoping.scope_properties))


def _check_can_continue(run: StoredRun, step_id: str, old: StoredGroup, new: StoredGroup) -> None:
    before, after = (graph.steps_by_id(group.pipeline).get(step_id) for group in (old, new))
    if not before or not after or before.type != after.type:
        raise Problem(
            Cause.GROUP_IN_USE, f"Step {step_id!r} cannot go, or change its type, while runs wait or have failed at it"
        )
    for name in graph.aggregated_after(new.pipeline, after):
        if not Scope.of(new, new.topics[name], run.user_id, run.properties).is_complete:
            raise Problem(Cause.GROUP_IN_USE, f"Topic {name!r} needs a scope that the runs at step {step_id!r} lack")


def _present(group: StoredGroup) -> Group:
    topics = list(group.topics.values())
    needs_user = any(topic.scoping.user_scoped for topic in topics)
    return Group(
        group_id=group.id,
        name=group.name,
        topics=topics,
        scoping=Scoping(user_scoped=needs_user, scope_properties=group.scope_properties),
        pipeline=group.pipeline,
        keep_messages_days=group.keep_messages_days,
    )
