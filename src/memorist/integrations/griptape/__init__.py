"""Griptape's conversation memory, kept in a Memorist conversation."""

from memorist.integrations._extras import needs_extra

with needs_extra("griptape"):
    from memorist.integrations.griptape._driver import MemoristConversationMemoryDriver
    from memorist.integrations.griptape._memory import MemoristConversationMemory, MemoristSummaryConversationMemory

__all__ = ["MemoristConversationMemory", "MemoristConversationMemoryDriver", "MemoristSummaryConversationMemory"]
