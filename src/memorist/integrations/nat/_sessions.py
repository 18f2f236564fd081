"""Works around a fault of the toolkit's 1.9. It leans on private names, and does nothing where they are gone."""

from typing import Any

from nat.plugin_api import Builder, ContextState


def keep_each_requests_conversation(builder: Builder) -> None:
    """A per-user workflow is built within its user's first request, and restores that request's context at each run.

    So every later turn would be saved under the first one's conversation id.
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
