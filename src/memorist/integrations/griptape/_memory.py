"""Conversation memory that also recalls from the user's other conversations."""

from attrs import define, evolve, field, validators
from griptape.artifacts import TextArtifact
from griptape.common import PromptStack, TextMessageContent
from griptape.drivers.prompt import BasePromptDriver
from griptape.memory.structure import BaseConversationMemory, ConversationMemory, SummaryConversationMemory

from memorist.integrations.core.access import MAX_TOKENS, TIMEOUT, MemoryAccess
from memorist.integrations.core.chat import Chat
from memorist.integrations.griptape._driver import MemoristConversationMemoryDriver
from memorist.models.message_parts import with_notes


@define(slots=False)
class _RecallMixin(BaseConversationMemory):
    """Adds recalled text to the prompt of any conversation memory. A driver cannot, since it never sees the input."""

    recall: bool | None = field(default=None, kw_only=True)
    recall_tokens: int = field(default=MAX_TOKENS, kw_only=True, validator=validators.ge(0))
    timeout: float = field(default=TIMEOUT, kw_only=True, validator=validators.gt(0))

    def __attrs_post_init__(self) -> None:
        if self.recall and not self._driver_with_user():
            raise ValueError("recall needs a MemoristConversationMemoryDriver with a user_id")
        super().__attrs_post_init__()

    def add_to_prompt_stack(
        self, prompt_driver: BasePromptDriver, prompt_stack: PromptStack, index: int | None = None
    ) -> PromptStack:
        """Put the recalled text in front of the user's input, and then add the runs that fit."""
        if self.recall is not False and (driver := self._driver_with_user()) and prompt_stack.user_messages:
            question = prompt_stack.user_messages[0]  # The later ones are the results of tools.
            copy = evolve(prompt_stack, messages=list(prompt_stack.messages))
            with_runs = super().add_to_prompt_stack(prompt_driver, copy, index)
            runs = len(with_runs.assistant_messages) - len(prompt_stack.assistant_messages)
            others = [part for part in question.content if not isinstance(part, TextMessageContent)]
            text = "\n".join(part.artifact.to_text() for part in question.content if part not in others)
            access = MemoryAccess(driver.client, timeout=self.timeout, max_tokens=self.recall_tokens)
            chat = Chat(access, "griptape", driver.user_id, driver.conversation_id, is_async=False)
            if notes := chat.recall(text, recent_turns=2 * runs).result():
                question.content = [TextMessageContent(TextArtifact(with_notes(text, notes))), *others]
        return super().add_to_prompt_stack(prompt_driver, prompt_stack, index)

    def _driver_with_user(self) -> MemoristConversationMemoryDriver | None:
        driver = self.conversation_memory_driver
        return driver if isinstance(driver, MemoristConversationMemoryDriver) and driver.user_id else None


@define(slots=False)
class MemoristConversationMemory(_RecallMixin, ConversationMemory):
    """Griptape's `ConversationMemory`, with the same arguments, which also recalls if its driver has a `user_id`.

    Args:
        recall_tokens: The token budget for the recalled text. With 0, nothing is recalled.
        timeout: The seconds to wait for a recall.
        recall: `False` is the same as `recall_tokens=0`.

    Raises:
        ValueError: `recall` is `True`, and the driver is of another class or has no `user_id`.
    """


@define(slots=False)
class MemoristSummaryConversationMemory(_RecallMixin, SummaryConversationMemory):
    """Griptape's `SummaryConversationMemory`, with the same arguments, which also stores its summary.

    Griptape's own class reads a summary from the driver, but never gives the driver a new one. This class also
    recalls, as `MemoristConversationMemory` does.
    """

    def after_add_run(self) -> None:
        """Store the summary with the runs."""
        # The index counts from the first run that is kept.
        dropped = max(len(self.runs) - self.max_runs, 0) if self.max_runs else 0
        self.summary_index: int = max(self.summary_index - dropped, 0)
        self.meta.update(summary=self.summary, summary_index=self.summary_index)
        super().after_add_run()
        # Another writer's summary may have taken its place, or an erasure may have removed it.
        self.summary: str | None = self.meta.get("summary")
        self.summary_index = self.meta.get("summary_index", 0)
