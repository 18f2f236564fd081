"""A plugin for NVIDIA's NeMo Agent Toolkit. Importing it registers `memorist_memory` and `memorist_agent`."""

from memorist.integrations._extras import needs_extra

with needs_extra("nat"):
    from memorist.integrations.nat._agent import MemoristAgentConfig
    from memorist.integrations.nat._editor import MemoristEditor, MemoristMemoryConfig

__all__ = ["MemoristAgentConfig", "MemoristEditor", "MemoristMemoryConfig"]
