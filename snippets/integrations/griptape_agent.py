# needs: memorist[griptape], a language model
import logging

from griptape.configs import Defaults
from griptape.drivers.prompt.openai import OpenAiChatPromptDriver
from griptape.structures import Agent

from memorist import Memorist
from memorist.integrations.griptape import (
    MemoristConversationMemory,
    MemoristConversationMemoryDriver,
)


def make_agent(conversation_id):
    driver = MemoristConversationMemoryDriver(
        conversation_id=conversation_id, user_id="demo-gretel", remember=True
    )
    memory = MemoristConversationMemory(
        conversation_memory_driver=driver, max_runs=20, autoprune=False
    )
    model = OpenAiChatPromptDriver(
        model="gpt-6-luna", extra_params={"reasoning_effort": "none"}
    )
    return Agent(prompt_driver=model, conversation_memory=memory)


logging.getLogger(Defaults.logging_config.logger_name).setLevel(logging.WARNING)

make_agent("monday").run("I'm vegetarian.")
print(make_agent("friday").run("What should I cook tonight?").output)
#> Try a mushroom risotto.

# After a restart, a new agent loads its conversation.
print([run.input.value for run in make_agent("monday").conversation_memory.runs])
#> ["I'm vegetarian."]

Memorist().erase(user_id="demo-gretel")  # Clean up.
