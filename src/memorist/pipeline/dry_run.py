"""Takes an input through its pipeline and writes nothing."""

from memorist.models.groups import Step
from memorist.models.inputs import Input
from memorist.models.traces import DryRun
from memorist.pipeline.context import StepContext
from memorist.pipeline.drafts import Task
from memorist.pipeline.executor import preview_next
from memorist.pipeline.steps.base import Execution
from memorist.storage.queries.sources import Origin


def dry_run(context: StepContext, entry: Step, given: Input) -> DryRun:
    execution = Execution(context, [Task(step=entry.id)], given, Origin(speaker_row=0), context.dependencies.clock())
    changes = []
    while execution.pending_tasks:
        changes += preview_next(execution)
    return DryRun(changes=changes, steps=[record.trace for record in context.records], usage=context.usage)
