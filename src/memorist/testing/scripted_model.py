"""A language model that says what a test tells it to."""

import json
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, Self

from memorist.providers.language_model import Completion, ModelError, Question

_Answer = Callable[[str, dict[str, Any]], str]


class ScriptedModel:
    """Pass it to [`MockServer`][memorist.testing.MockServer], and script its replies in the order of the questions.

    A run asks first what to extract. It asks for a decision only if there are memories to set the facts
    against, and for a text once for each summary or digest. A question with no fitting reply fails the run,
    and the error says what was asked. The server checks these replies as it checks a real model's.
    """

    def __init__(self) -> None:
        self._script: deque[_Answer] = deque()

    def extracts(self, *facts: str, topic: str | None = None, event_time: str | None = None) -> Self:
        """Reply to an extraction with these facts; with none, that nothing is worth keeping.

        Args:
            topic: Their topic. Default: the first that the model is offered.
            event_time: When they happen, as an ISO 8601 date or time.
        """

        def answer(data: dict[str, Any]) -> object:
            cited = [message["number"] for message in data["messages"] if message["from"] != "assistant"]
            fields = {"topic": topic or data["topics"][0]["name"], "messages": cited, "event_time": event_time}
            return {"memories": [{"content": fact, **fields} for fact in facts]}

        return self._expect("extract", answer)

    def decides(
        self,
        action: Literal["create", "update", "supersede", "leave"],
        memory: str | None = None,
        *,
        content: str | None = None,
    ) -> Self:
        """Decide about the first new fact. Any others are created.

        Args:
            memory: The text of the stored memory to update, supersede or leave as it is.
            content: For `"update"`, the memory's new text.
        """

        def answer(data: dict[str, Any]) -> object:
            target = next((each["id"] for each in data["memories"] if each["text"] == memory), None)
            return {"decisions": [{"fact": "f1", "action": action, "target": target}]}

        self._expect("reconcile", answer)
        return self._expect("combine", lambda data: {"content": content}) if action == "update" else self

    def writes(self, text: str) -> Self:
        """Reply to a request for a summary or a digest."""
        return self._expect("summarise", lambda data: {"content": text})

    def replies(self, raw: str, *, times: int = 1) -> Self:
        """Reply to any question with exactly this, such as broken JSON."""
        self._script += [lambda task, data: raw] * times
        return self

    def fails(self, fault: int | Literal["timeout"], *, times: int = 1) -> Self:
        """Fail with an HTTP status or a timeout. A run makes five attempts before it gives up."""

        def fail(task: str, data: dict[str, Any]) -> str:
            raise ModelError("The model server timed out") if fault == "timeout" else ModelError.of_status(fault)

        self._script += [fail] * times
        return self

    def _expect(self, expected: str, answer: Callable[[dict[str, Any]], object]) -> Self:
        def reply(task: str, data: dict[str, Any]) -> str:
            if task != expected:
                raise ModelError(f"The scripted model was asked to {task}, not to {expected}", is_passing=False)
            return json.dumps(answer(data), ensure_ascii=False)

        self._script.append(reply)
        return self


class Prompter:
    """Presents a script to the engine as a language model."""

    timeout = 1.0

    def __init__(self, model: ScriptedModel) -> None:
        self._script = model._script

    def complete(self, question: Question) -> Completion:
        if not self._script:
            raise ModelError(
                f"The scripted model was asked to {question.task}, and has no reply left", is_passing=False
            )
        text = self._script.popleft()(question.task, json.loads(question.data))
        # Words stand in for tokens.
        return Completion(text, len(f"{question.instructions} {question.data}".split()), len(text.split()))
