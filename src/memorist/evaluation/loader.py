"""Loads conversations, and waits until their memories have been extracted."""

from memorist import Memorist
from memorist.evaluation.cases import ConversationCase
from memorist.evaluation.errors import EvaluationError
from memorist.models import limits
from memorist.models.batches import batched
from memorist.models.messages import MessageInput

# A run may be waiting for a slow language model.
_WAIT_SECONDS = 3600


def load(client: Memorist, conversation: ConversationCase) -> None:
    """Append a conversation with `remember=True`, and wait for its runs, so that every load gives the same memories."""
    for batch in batched(conversation.messages, _size_of, limits.BODY_BYTES // 4, limits.BATCH):
        appended = client.conversations.append(
            conversation.conversation_id, batch, user_id=conversation.user_id, remember=True
        )
        if appended.run_id and (run := client.runs.wait(appended.run_id, timeout=_WAIT_SECONDS)).status == "failed":
            raise EvaluationError(f"The run that extracts this conversation's memories failed. {run.error}")


def wait_for_runs(client: Memorist, user_id: str, group: str | None = None) -> None:
    """Wait for a user's unfinished runs, and raise if any run has failed, since its memories would be missing."""
    group = group or "default"
    for run in list(client.runs.iterate(user_id=user_id, group=group, status="running")):
        client.runs.wait(run.run_id, timeout=_WAIT_SECONDS)
    if failed := client.runs.list(user_id=user_id, group=group, status="failed", limit=1).runs:
        raise EvaluationError(
            f"The run {failed[0].run_id} of the user {user_id!r} has failed, so memories may be missing. "
            f"Retry or discard it. {failed[0].error}"
        )


def _size_of(message: MessageInput) -> int:
    return len(message.model_dump_json().encode())
