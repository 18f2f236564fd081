"""Projects and their groups."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, insert, select, update

from memorist.models.groups import Pipeline, Topic
from memorist.storage.database import Transaction
from memorist.storage.tables import groups, projects


@dataclass(frozen=True)
class StoredGroup:
    id: str
    project_id: str
    name: str
    topics: dict[str, Topic]
    pipeline: Pipeline

    @property
    def scope_properties(self) -> list[str]:
        return sorted({name for topic in self.topics.values() for name in topic.scoping.scope_properties})


def ensure_project(tx: Transaction, name: str) -> str:
    project_id: str | None = tx.scalar(select(projects.c.id).where(projects.c.name == name))
    if project_id is None:
        project_id = str(uuid4())
        tx.execute(insert(projects).values(id=project_id, name=name))
    return project_id


def of_project(tx: Transaction, project_id: str) -> list[StoredGroup]:
    return sorted(_load(tx, groups.c.project_id == project_id), key=lambda group: group.name)


def by_name(tx: Transaction, project_id: str, name: str) -> StoredGroup | None:
    return next(iter(_load(tx, groups.c.project_id == project_id, groups.c.name == name)), None)


def by_id(tx: Transaction, group_id: str) -> StoredGroup:
    return _load(tx, groups.c.id == group_id)[0]


def save(tx: Transaction, project_id: str, name: str, topics: list[Topic], pipeline: Pipeline) -> str:
    """Create the group, or replace its definition. Returns its id."""
    definition: dict[str, Any] = {
        "topics": [topic.model_dump() for topic in topics],
        "pipeline": pipeline.model_dump(),
    }
    if old := by_name(tx, project_id, name):
        tx.execute(update(groups).where(groups.c.id == old.id).values(**definition))
        return old.id
    group_id = str(uuid4())
    tx.execute(insert(groups).values(id=group_id, project_id=project_id, name=name, **definition))
    return group_id


def _load(tx: Transaction, *conditions: ColumnElement[bool]) -> list[StoredGroup]:
    return [
        StoredGroup(
            id=found.id,
            project_id=found.project_id,
            name=found.name,
            topics={topic["topic_name"]: Topic.model_validate(topic) for topic in found.topics},
            pipeline=Pipeline.model_validate(found.pipeline),
        )
        for found in tx.execute(select(groups).where(*conditions))
    ]
