"""A language model behind any server that speaks OpenAI's chat API."""

import json
import re
from time import monotonic
from typing import Any, NamedTuple

from memorist.models.message_parts import Json
from memorist.providers.endpoint import Endpoint, not_in_format
from memorist.providers.language_model import Completion, CompletionRequest, ModelError
from memorist.providers.truncation import WINDOW_ADVICE, TruncationCheck

TEMPERATURE = 0.2
"""Low, for exact facts. At 0, a retry would get the same unusable reply."""

_ABOUT_WINDOW = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too (long|large)|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_PROMPT_COUNTS = ("prompt_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_ABOUT_FORMAT = re.compile("response.format|json|schema|grammar", re.IGNORECASE)
_ABOUT_SYSTEM_ROLE = re.compile(
    r"(system|developer)\W+(role|message|prompt|instruction)|roles must alternate|support\W+system", re.IGNORECASE
)
# The names that OpenAI, Anthropic, Mistral, vLLM and DeepSeek have for an answer that did not reach its end.
_UNFINISHED = ("length", "max_tokens", "model_length", "abort", "error", "insufficient_system_resource")


class _Dialect(NamedTuple):
    """What a server is taken to accept."""

    formats: tuple[str, ...] = ("json_schema", "json_object", "text")
    has_system_role: bool = True
    has_temperature: bool = True


class ServedModel:
    def __init__(self, url: str, name: str, key: str | None, timeout: float) -> None:
        self.timeout = timeout
        self._endpoint = Endpoint(url, key, timeout)
        self._name = name
        self._dialect = _Dialect()
        self._truncation = TruncationCheck()

    def complete(self, request: CompletionRequest) -> Completion:
        deadline = monotonic() + self.timeout
        answer, dialect = self._negotiate(request, deadline)

        def count_tokens(probe: CompletionRequest) -> int:
            return _prompt_tokens(self._ask(probe, dialect, deadline, max_tokens=1))

        try:
            written = _count((answer.get("usage") or {}).get("completion_tokens"))
            self._truncation.check(request, _prompt_tokens(answer), written, count_tokens)
            return _completion_of(answer)
        except (AttributeError, LookupError, TypeError):
            raise not_in_format(json.dumps(answer)) from None

    def _negotiate(self, request: CompletionRequest, deadline: float) -> tuple[Json, _Dialect]:
        """Constrain the reply as tightly as the server allows, and remember what it says that it does not allow."""
        dialect = lasting = self._dialect
        while True:
            try:
                answer = self._ask(request, dialect, deadline)
            except ModelError as error:
                reply, is_rejected = error.reply or "", error.status in (400, 422)
                if error.status in (None, 400, 413, 422, 500) and _ABOUT_WINDOW.search(reply):
                    detail = f"{error.detail}. The prompt is too long. {WINDOW_ADVICE}"
                    raise ModelError(detail, reply=reply, status=error.status, kind="too long") from None
                if not (is_rejected or error.status in (500, 501)) or "content_filter" in reply:
                    raise
                if named := _without_what_is_named(dialect, reply):
                    dialect, lasting = dialect._replace(**named), lasting._replace(**named)
                elif is_rejected and dialect.has_temperature:
                    dialect = dialect._replace(has_temperature=False)
                elif is_rejected and len(dialect.formats) > 1:
                    dialect = dialect._replace(formats=dialect.formats[1:])
                else:
                    raise
            else:
                self._dialect = lasting
                return answer, dialect

    def _ask(self, request: CompletionRequest, dialect: _Dialect, deadline: float, **options: Any) -> Json:
        if (kind := dialect.formats[0]) != "text":
            schema = {"json_schema": {"name": request.task, "strict": True, "schema": request.schema}}
            options["response_format"] = {"type": kind} | (schema if kind == "json_schema" else {})
        if dialect.has_temperature:
            options["temperature"] = TEMPERATURE
        messages: Any = (
            [{"role": "system", "content": request.instructions}, {"role": "user", "content": request.data}]
            if dialect.has_system_role
            else [{"role": "user", "content": f"{request.instructions}\n\nThe user message:\n{request.data}"}]
        )
        return self._endpoint.ask(
            lambda client: client.chat.completions.with_streaming_response.create(
                model=self._name, messages=messages, **options
            ),
            request.data,
            deadline,
        )


def _without_what_is_named(dialect: _Dialect, refusal: str) -> dict[str, Any]:
    """Return the change to a dialect that a server's refusal calls for, if it names its cause."""
    if dialect.has_temperature and "temperature" in refusal.lower():
        return {"has_temperature": False}
    if dialect.has_system_role and _ABOUT_SYSTEM_ROLE.search(refusal):
        return {"has_system_role": False}
    return {"formats": dialect.formats[1:]} if len(dialect.formats) > 1 and _ABOUT_FORMAT.search(refusal) else {}


def _prompt_tokens(answer: Json) -> int:
    """Count the whole prompt. OpenAI's count includes what was cached, and Anthropic's has that apart."""
    usage = answer.get("usage") or {}
    return sum(_count(usage.get(name)) for name in _PROMPT_COUNTS)


def _completion_of(answer: Json) -> Completion:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message, finish = choice.get("message") or {}, str(choice.get("finish_reason")).lower()
    if refusal := message.get("refusal"):
        # A refusal may describe the user's message in other words, so only the trace has it.
        raise ModelError("The model refused to answer; the trace has why", is_transient=False, reply=str(refusal))
    if finish.startswith("content_filter"):
        detail = "The model server withheld its answer (content_filter)"
        raise ModelError(detail, is_transient=False, reply=json.dumps(choice))
    tokens = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    return Completion(_text_of(message), *tokens, finish in _UNFINISHED)


def _text_of(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") in ("text", "output_text"))
    if text := _as_text(content).strip():
        return text
    if calls := message.get("tool_calls"):
        return _as_text(calls[0]["function"]["arguments"])
    # LM Studio and vLLM can take a constrained answer for reasoning. A draft amid real reasoning is no answer.
    reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "").strip()
    try:
        return reasoning if isinstance(json.loads(reasoning), dict) else ""
    except ValueError:
        return ""


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _count(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**31 else 0
