"""Joins what two writers have each made of the same state."""

from typing import Any

from griptape.memory.structure import Run

from memorist.client.errors import ConflictError

_ABSENT = object()


def merged_runs(base: dict[str, int], mine: list[Run], theirs: list[Run]) -> list[Run]:
    """Theirs and then mine, without those that either has dropped. `base` has the fingerprints, by id."""
    own, their_ids = {run.id: run for run in mine}, {run.id for run in theirs}
    changed = {run.id: run for run in mine if base.get(run.id) != fingerprint(run)}
    kept = [changed.get(run.id, run) for run in theirs if run.id in own or run.id not in base]
    return kept + [run for run in mine if run.id not in base and run.id not in their_ids]


def merged_metadata(base: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    merged = {}
    for key in theirs | mine:
        old, my, their = (each.get(key, _ABSENT) for each in (base, mine, theirs))
        if old != my != their != old:
            detail = f"Another writer has also changed the metadata {key!r}, so nothing was stored. Load and try again."
            raise ConflictError(detail, 409, "sequence-conflict")
        if (value := their if my == old else my) is not _ABSENT:
            merged[key] = value
    return merged


def fingerprint(run: Run) -> int:
    """Changes with any field. Serialising each run at each turn would take milliseconds a run."""
    return hash(repr(run))
