"""Conversations in the shapes that ChatGPT and Claude export."""

import io
import zipfile
from datetime import UTC, datetime, timedelta

START = datetime(2024, 3, 1, 9, tzinfo=UTC)
NO_PARENT = "00000000-0000-4000-8000-000000000000"


def _turns(turns, start):
    """A turn is a text, or a dict with its `text` and any other `id`, `parent`, `role`, `at` or fields of the file."""
    previous = None
    for place, turn in enumerate(turns):
        own = {"id": f"m{place + 1}", "parent": previous, "role": ("user", "assistant")[place % 2], "text": ""}
        own |= {"at": start + timedelta(minutes=place)} | (turn if isinstance(turn, dict) else {"text": turn})
        previous = own["id"]
        yield [own.pop(name) for name in ("id", "parent", "role", "text", "at")], own


def chatgpt(conversation_id, turns, *, title="A chat", start=START, updated=None, leaf=None):
    mapping = {"root": {"id": "root", "message": None, "parent": None}}
    for (message_id, parent, role, text, at), fields in _turns(turns, start):
        message = {
            "id": message_id,
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": at and at.timestamp(),
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "metadata": {},
            "recipient": "all",
        }
        mapping[message_id] = {"id": message_id, "message": message | fields, "parent": parent or "root"}
    return {
        "title": title,
        "create_time": start.timestamp(),
        "update_time": (updated or start + timedelta(minutes=len(turns))).timestamp(),
        "mapping": mapping,
        "current_node": leaf or list(mapping)[-1],
        "conversation_id": conversation_id,
    }


def claude(conversation_id, turns, *, title="A chat", start=START, updated=None, leaf=None):
    messages = [
        {
            "uuid": message_id,
            "text": text,
            "content": [{"type": "text", "text": text}],
            "sender": "human" if role == "user" else role,
            "created_at": at and at.isoformat(),
            "attachments": [],
            "files": [],
            "parent_message_uuid": parent or NO_PARENT,
        }
        | fields
        for (message_id, parent, role, text, at), fields in _turns(turns, start)
    ]
    return {
        "uuid": conversation_id,
        "name": title,
        "created_at": start.isoformat(),
        "updated_at": (updated or start + timedelta(minutes=len(turns))).isoformat(),
        "account": {"uuid": "account-1"},
        "chat_messages": messages,
    } | ({"current_leaf_message_uuid": leaf} if leaf else {})


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
