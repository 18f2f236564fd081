"""A LangChain chat model that answers as a test tells it to."""

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field


class Scripted(BaseChatModel):
    script: list = Field(default_factory=list)
    prompts: list = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *_, **__):
        self.prompts.append(messages)
        step = self.script.pop(0) if self.script else AIMessage("OK")
        return ChatResult(generations=[ChatGeneration(message=step(messages) if callable(step) else step)])


def calls(name, *ids, **arguments):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": each} for each in ids])
