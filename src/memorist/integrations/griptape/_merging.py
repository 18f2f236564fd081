"""Joins what two writers have each made of the same state."""

from itertools import takewhile
from typing import Any, NamedTuple

from griptape.memory.structure import Run

from memorist.client.errors import ConflictError

_ABSENT = object()
_SUMMARY = ("summary", "summary_index")


class Side(NamedTuple):
    runs: list[Run]
    metadata: dict[str, Any]


def merged_runs(base: dict[str, int], mine: list[Run], theirs: list[Run]) -> list[Run]:
    """Theirs and then mine, without those that either has dropped. `base` has the fingerprints, by id."""
    own, their_ids = {run.id: run for run in mine}, {run.id for run in theirs}
    changed = {run.id: run for run in mine if base.get(run.id) != fingerprint(run)}
    kept = [changed.get(run.id, run) for run in theirs if run.id in own or run.id not in base]
    return kept + [run for run in mine if run.id not in base and run.id not in their_ids]


def merged_metadata(base: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    merged = {}
    for key in theirs | mine:
        old, my, their = (side.get(key, _ABSENT) for side in (base, mine, theirs))
        if old != my != their != old:
            detail = f"Another writer has also changed the metadata {key!r}, so nothing was stored."
            detail += " Make a new memory, and add the run to that."
            raise ConflictError(detail, 409, "sequence-conflict")
        if (value := their if my == old else my) is not _ABSENT:
            merged[key] = value
    return merged


def take_summary(base: dict[str, Any], mine: Side, theirs: Side, merged: list[Run]) -> dict[str, Any]:
    """Takes summary memory's keys out of all three, and returns them as they hold for the merged runs.

    Each writer's summary is true of the runs before its index, so either will do, and neither need conflict.
    """
    old, my, their = (
        {key: side.pop(key) for key in _SUMMARY if key in side} for side in (base, mine.metadata, theirs.metadata)
    )
    chosen, side = (my, mine) if their == old else (their, theirs)
    if "summary_index" not in chosen:
        return chosen
    covered = {run.id for run in side.runs[: chosen["summary_index"]]}
    return chosen | {"summary_index": len(list(takewhile(lambda run: run.id in covered, merged)))}


def fingerprint(run: Run) -> int:
    """Changes with any field. Serialising each run at each turn would take milliseconds a run."""
    return hash(repr(run))
