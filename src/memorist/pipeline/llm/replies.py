"""Finds a language model's answer in its reply, and validates it."""

import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from memorist.providers.language_model import ModelError

Reply = TypeVar("Reply", bound=BaseModel)

_LANDMARK = re.compile(
    r"(?P<object>\{(?=\s*[\"}]))"
    r"|(?P<reasoning><(?:think|thinking|thought|reasoning)>|\[THINK\]|<\|channel\|>analysis)"
    r"|(?P<answer></(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final|SYNTHETIC_REASONING_END)"
)


def parse(kind: type[Reply], text: str) -> Reply:
    """Return the last JSON object after the model's reasoning that is a valid `kind`."""
    faults = []
    for candidate in reversed(_objects_in(text)):
        try:
            return kind.model_validate_json(candidate)
        except ValidationError as error:
            faults.append(error.errors()[0])
    if faults and (place := ".".join(map(str, faults[0]["loc"]))):
        raise unusable(f"{place} is not as asked ({faults[0]['type']})")
    raise unusable("it is not a JSON object")


def unusable(reason: str) -> ModelError:
    return ModelError(f"The model's reply cannot be used: {reason}", kind="unusable")


def _objects_in(text: str) -> list[str]:
    """Return the whole objects that may be the answer. One in reasoning, or before a broken one, is only a draft."""
    found: list[str] = []
    at, broken_until, is_reasoning = 0, 0, False
    while landmark := _LANDMARK.search(text, at):
        at = landmark.end()
        if landmark.lastgroup != "object":
            found, broken_until, is_reasoning = [], 0, landmark.lastgroup == "reasoning"
        elif landmark.start() >= broken_until:
            try:
                _, at = json.JSONDecoder().raw_decode(text, landmark.start())
            except json.JSONDecodeError as error:
                found, broken_until = [], len(text) if error.msg.startswith("Unterminated") else error.pos
            except (ValueError, RecursionError):
                found, broken_until = [], len(text)
            else:
                found.append(text[landmark.start() : at])
    return [] if is_reasoning else found
