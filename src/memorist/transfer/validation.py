"""Finds whatever would stop an import, before it writes anything and without holding a lock."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from itertools import islice

from memorist.engine.exports.records import MemoryRecord
from memorist.engine.groups.service import ensure_project
from memorist.engine.services import Services
from memorist.storage.database.base import Transaction
from memorist.storage.database.scratch import Scratch
from memorist.storage.migrations import migrate
from memorist.storage.queries import groups, partitions
from memorist.storage.queries.searchable import Encoded
from memorist.transfer.reader import LocatedRecord, report_location
from memorist.transfer.records.batch import ImportState
from memorist.transfer.records.writer import RecordWriter

_RECORDS_AT_A_TIME = 200


def check_records(services: Services, project: str, records: Iterable[LocatedRecord]) -> None:
    """Write the records into a scratch database with the project's groups, and compare them with the real data."""
    remaining, rehearsed, compared = iter(records), ImportState(), ImportState()
    with closing(Scratch()) as scratch:
        migrate.prepare(scratch)
        with scratch.write() as trial, services.database.read() as tx:
            trial_id, project_id = ensure_project(trial, project), groups.find_project(tx, project)
            if project_id:
                _copy_groups(tx, project_id, trial, trial_id)
        while batch := list(islice(remaining, _RECORDS_AT_A_TIME)):
            with scratch.write() as trial, services.database.read() as tx:
                rehearsal = RecordWriter(trial, services, trial_id, rehearsed)
                real = RecordWriter(tx, services, project_id, compared) if project_id else None
                for place, record in batch:
                    with report_location(place):
                        rehearsal.write(record, defaultdict(lambda: Encoded(b"", None)))
                        if isinstance(record, MemoryRecord):
                            rehearsal.finish(record)
                        if real:
                            real.check_for_conflict(record)


def _copy_groups(tx: Transaction, project_id: str, trial: Transaction, trial_id: str) -> None:
    for group in groups.of_project(tx, project_id):
        group_id = groups.save(trial, trial_id, group.name, *group.definition)
        # An import replaces the default group only while it is unused.
        if partitions.any_of(tx, group.id):
            partitions.ensure(trial, trial_id, group_id, None)
