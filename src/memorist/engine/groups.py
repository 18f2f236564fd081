"""Makes, changes and shows groups."""

from memorist.engine import scoping
from memorist.engine.services import Caller, Services
from memorist.models.groups import DEFAULT_GROUP, Group, GroupList, GroupRequest, Pipeline, Scoping, Topic
from memorist.models.problems import Cause, Problem
from memorist.pipeline import graph
from memorist.storage import groups, memories, runs
from memorist.storage.database import Transaction
from memorist.storage.groups import StoredGroup

USER_KNOWLEDGE = Topic(
    topic_name="UserKnowledge",
    description="What concerns the user personally: details, relationships, preferences, things done or planned.",
)


def ensure_default_group(tx: Transaction, project_id: str) -> None:
    if groups.by_name(tx, project_id, DEFAULT_GROUP) is None:
        groups.save(tx, project_id, DEFAULT_GROUP, [USER_KNOWLEDGE], graph.DEFAULT_PIPELINE)


class Groups:
    def __init__(self, services: Services) -> None:
        self._services = services

    def list_all(self, caller: Caller) -> GroupList:
        with self._services.database.read() as tx:
            return GroupList(groups=[_present(group) for group in groups.of_project(tx, caller.project_id)])

    def get(self, caller: Caller, name: str | None) -> Group:
        with self._services.database.read() as tx:
            return _present(scoping.find_group(tx, caller.project_id, name))

    def put(self, caller: Caller, name: str, request: GroupRequest) -> Group:
        if repeated := graph.first_repeat([topic.topic_name for topic in request.topics]):
            raise Problem(Cause.INVALID_GROUP, f"Two topics are named {repeated!r}")
        pipeline = request.pipeline or graph.DEFAULT_PIPELINE
        graph.validate(pipeline)

        def perform(tx: Transaction) -> str:
            if old := groups.by_name(tx, caller.project_id, name):
                _check_nothing_is_stranded(tx, old, request.topics, pipeline)
            return groups.save(tx, caller.project_id, name, request.topics, pipeline)

        def present(tx: Transaction, group_id: str) -> Group:
            return _present(groups.by_id(tx, group_id))

        return self._services.write_once(caller, ["group", name, request], perform, present)


def _check_nothing_is_stranded(tx: Transaction, old: StoredGroup, topics: list[Topic], pipeline: Pipeline) -> None:
    def shape(topic: Topic) -> object:
        return (
            topic.topic_name,
            topic.is_bounded,
            topic.scoping.user_scoped,
            set(topic.scoping.scope_properties),
        )

    is_busy = runs.any_running(tx, old.id)
    shapes = list(map(shape, topics))
    for name, topic in old.topics.items():
        if shape(topic) not in shapes and (is_busy or memories.any_in_topic(tx, old, name)):
            reason = "runs are under way" if is_busy else "it holds memories"
            raise Problem(Cause.GROUP_IN_USE, f"Topic {name!r} cannot go, or change its scope or bound, while {reason}")
    for step in old.pipeline.steps:
        if is_busy and step not in pipeline.steps:
            raise Problem(Cause.GROUP_IN_USE, f"Step {step.id!r} cannot go or change while runs are under way")


def _present(group: StoredGroup) -> Group:
    topics = list(group.topics.values())
    needs_user = any(topic.scoping.user_scoped for topic in topics)
    return Group(
        group_id=group.id,
        name=group.name,
        topics=topics,
        scoping=Scoping(user_scoped=needs_user, scope_properties=group.scope_properties),
        pipeline=group.pipeline,
    )
