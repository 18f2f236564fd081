"""Whose request the toolkit is serving, and in which conversation."""

from typing import Any

from nat.plugin_api import Builder, ContextState

from memorist.integrations.core.checks import checked_id


def checked_user(user_id: object) -> str:
    if user_id == "nat_run_user_id":
        raise ValueError("Memory needs a user_id, and the toolkit's default is shared by all. Pass --user_id.")
    return checked_id(user_id, "user_id")


def keep_each_requests_conversation(builder: Builder) -> None:
    """A per-user workflow is built within its user's first request, and restores that request's context at each run.

    So in version 1.9 every later turn would be saved under the first one's conversation id. The remedy leans on
    private names, and does nothing where they are gone.
    """
    owner: Any = getattr(builder, "_workflow_builder", None)
    if (build := getattr(owner, "build", None)) is None:
        return

    async def build_without_the_conversation(*args: Any, **kwargs: Any) -> Any:
        workflow = await build(*args, **kwargs)
        if saved := getattr(workflow, "_saved_context", None):
            stale = ContextState.get().conversation_id
            workflow._saved_context = {variable: value for variable, value in saved.items() if variable is not stale}
        return workflow

    owner.build = build_without_the_conversation
