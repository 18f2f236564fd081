# needs: memorist[nat], a language model
import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from nat.data_models.api_server import ChatRequest
from nat.plugin_api import FunctionBaseConfig, FunctionInfo, register_function
from nat.runtime.loader import load_workflow
from openai import AsyncOpenAI

from memorist import Memorist

WORKFLOW = """
memory:
  notes:
    _type: memorist_memory
functions:
  cook:
    _type: cook
workflow:
  _type: memorist_agent
  inner_agent_name: cook
  memory_name: notes
"""


class CookConfig(FunctionBaseConfig, name="cook"):
    """Stands in for your agent, such as a react_agent."""


@register_function(config_type=CookConfig)
async def cook(config, builder):
    async def answer(request: ChatRequest) -> str:
        messages = [each.model_dump(exclude_none=True) for each in request.messages]
        reply = await AsyncOpenAI().chat.completions.create(
            model="gpt-6-luna", messages=messages
        )
        return reply.choices[0].message.content

    yield FunctionInfo.from_fn(answer)


async def ask(workflow, text):
    async with (
        workflow.session(user_id="demo-nemo") as session,
        session.run(text) as runner,
    ):
        return await runner.result()


async def main(path):
    path.write_text(WORKFLOW)
    async with load_workflow(path) as workflow:
        await ask(workflow, "I'm vegetarian.")
        print(await ask(workflow, "What should I cook tonight?"))
        #> Try a mushroom risotto.
    Memorist().erase(user_id="demo-nemo")  # Clean up.


with TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder) / "workflow.yaml"))
