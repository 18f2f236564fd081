# needs: memorist[griptape], a language model
import logging

from griptape.configs import Defaults
from griptape.drivers.prompt.openai import OpenAiChatPromptDriver
from griptape.memory.structure import ConversationMemory
from griptape.structures import Agent

from memorist import Memorist
from memorist.integrations.griptape import MemoristConversationMemoryDriver


def make_agent():
    driver = MemoristConversationMemoryDriver(
        conversation_id="dinner", user_id="demo-gretel"
    )
    memory = ConversationMemory(
        conversation_memory_driver=driver, max_runs=20, autoprune=False
    )
    model = OpenAiChatPromptDriver(model="gpt-4.1-mini")
    return Agent(prompt_driver=model, conversation_memory=memory)


logging.getLogger(Defaults.logging_config.logger_name).setLevel(logging.WARNING)

make_agent().run("I'm vegetarian.")

# After a restart, a new agent loads the conversation.
print(make_agent().run("What should I cook tonight?").output)
#> Try a mushroom risotto.

Memorist().erase(user_id="demo-gretel")
