"""How runs lie in a conversation.

A run is two messages, its input and its output. The conversation's metadata lists the runs that are current, by
the sequence number of field input, so one append can add runs and drop others at once.
"""

import json
from collections.abc import Iterator
from typing import Any

import attrs
from griptape.artifacts import ErrorArtifact, TextArtifact
from griptape.memory.structure import Run

from memorist.integrations.core.messages import marked, size_of, storable
from memorist.models import limits
from memorist.models.message_parts import Json
from memorist.models.messages import Message

KEY = "griptape"
MARKER: Json = {"role": "system", "content": None, "metadata": {KEY: "The list of runs or their metadata changed."}}
"""Moves the log on where a store adds no run, so that other writers notice it."""

# The limit, less the object around the text.
_METADATA_BYTES = limits.METADATA_BYTES - 100


def as_messages(run: Run) -> list[Json]:
    fields = _to_dict(run)
    asked, answered = fields.pop("input"), fields.pop("output")
    messages = [_message("user", asked, fields), _message("assistant", answered, {})]
    has_failed = isinstance(run.output, ErrorArtifact)  # Such a run is history, but teaches nothing.
    return [marked(message, recalled=True) for message in messages] if has_failed else messages


def as_run(asked: Message, answered: Message) -> Run:
    first, second = _fields(asked), _fields(answered)
    run, artifacts = first["run"], {"input": first["artifact"], "output": second["artifact"]}
    if run["type"] == "Run" and all(
        artifact["type"] == "TextArtifact" and not artifact["reference"] for artifact in artifacts.values()
    ):
        return Run(**run, **{name: TextArtifact(**artifact) for name, artifact in artifacts.items()})
    return Run.from_dict(run | artifacts)


def as_manifest(sequences: list[int], metadata: str) -> Json:
    """Runs that follow each other are one span, so the manifest does not grow with the conversation."""
    spans: list[list[int]] = []
    for sequence in sequences:
        if spans and spans[-1][1] == sequence - 2:
            spans[-1][1] = sequence
        else:
            spans.append([sequence, sequence])
    return {"runs": spans, "metadata": metadata}


def sequences_in(manifest: Json) -> Iterator[int]:
    for first, last in manifest["runs"]:
        yield from range(first, last + 1, 2)


def _to_dict(run: Run) -> Json:
    """Griptape builds a schema for each run, which takes milliseconds. One of plain text needs none."""
    artifacts = {"input": run.input, "output": run.output}
    if type(run) is Run and all(
        type(artifact) is TextArtifact and not artifact.reference for artifact in artifacts.values()
    ):
        return _serialisable(run) | {name: _serialisable(artifact) for name, artifact in artifacts.items()}
    return dict(run.to_dict())


def _serialisable(instance: Any) -> Json:
    return {
        field.name: getattr(instance, field.name)
        for field in attrs.fields(type(instance))
        if field.metadata.get("serializable")
    }


def _message(role: str, artifact: Json, run: Json) -> Json:
    """Text is the content, so that it can be searched. The rest is JSON text, which can hold NUL and NaN too."""
    text = artifact.get("value")
    if artifact["type"] in ("TextArtifact", "InfoArtifact", "ErrorArtifact") and storable(str(text)) == text:
        rest = json.dumps({"run": run, "artifact": artifact | {"value": None}})
        if size_of(rest) <= _METADATA_BYTES:
            return {"role": role, "content": text, "metadata": {KEY: rest}}
    return {"role": role, "content": [{"type": KEY, KEY: json.dumps({"run": run, "artifact": artifact})}]}


def _fields(message: Message) -> dict[str, Any]:
    if isinstance(message.content, list):
        return dict(json.loads(message.content[0][KEY]))
    fields: Json = json.loads((message.metadata or {})[KEY])
    fields["artifact"]["value"] = message.content
    return fields
