"""Queues runs and reports on them."""

from memorist.engine import scoping
from memorist.engine.services import Caller, Services, gone
from memorist.models.inputs import AddRequest, Input
from memorist.models.problems import Cause, Problem
from memorist.models.runs import CommittedOperations, Run, RunReceipt
from memorist.models.scopes import CONVERSATION_ID, ScopedRequest
from memorist.pipeline import graph
from memorist.pipeline.drafts import Task
from memorist.storage import partitions, runs
from memorist.storage.database import Transaction


class Runs:
    def __init__(self, services: Services) -> None:
        self._services = services

    def add(self, caller: Caller, request: AddRequest) -> RunReceipt:
        def perform(tx: Transaction) -> int:
            return queue(tx, self._services, caller, request, request.input, request.root)

        answer = self._services.write_once(caller, ["add", request], perform, receipt)
        self._services.run_queued.set()
        return answer

    def get(self, caller: Caller, run_id: str) -> Run:
        with self._services.database.read() as tx:
            run = runs.by_id(tx, caller.project_id, run_id)
        if run is None:
            raise Problem(Cause.RUN_NOT_FOUND, f"There is no run {run_id}")
        operations = CommittedOperations.model_validate(run.operations)
        return Run.model_validate({**run._asdict(), "run_id": run.id, "committed_operations": operations})


def queue(
    tx: Transaction,
    services: Services,
    caller: Caller,
    scope: ScopedRequest,
    given: Input,
    root: str | None = None,
) -> int:
    """Check an input against its group, and store it as a run. Returns the run's row."""
    user_id, properties = services.user(scope.user_id), scope.all_properties
    group = scoping.find_group(tx, caller.project_id, scope.group)
    scoping.for_writing(group, group.topics.values(), user_id, properties)
    for item in given.pre_extracted.items if given.pre_extracted else []:
        scoping.find_topic(group, item.topic)
    place, step = graph.entry(group.pipeline, given.type, root)
    return runs.create(
        tx,
        runs.Payload(given.model_dump(mode="json"), [Task(step=step.id).model_dump()]),
        services.clock(),
        partition_row=partitions.ensure(tx, group.project_id, group.id, user_id),
        conversation_id=properties.get(CONVERSATION_ID),
        properties=properties,
        input_type=given.type,
        starting_step=place,
    )


def receipt(tx: Transaction, row: int) -> RunReceipt:
    if (run := runs.by_row(tx, row)) is None:
        raise gone()
    return RunReceipt(run_id=run.id, status=run.status, error=run.error)
