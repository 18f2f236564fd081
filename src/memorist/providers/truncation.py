"""Notices when a model server has dropped a part of a prompt without saying so, as Ollama does.

It cuts a prompt that is longer than its window. If the window fills while the model writes, it drops the older half.
"""

import re
from collections.abc import Callable
from secrets import token_hex

from memorist.providers.language_model import CompletionRequest, ModelError

WINDOW_ADVICE = "Give the model a larger context window, or set MEMORIST_LLM_CONTEXT_TOKENS to the one that it has"

# Tokenizers seldom join two of these: a word, three digits, a few signs, or two characters of a script without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s\d!-/:-@\[-`{{-~{_UNSPACED}]+|\d{{1,3}}|[!-/:-@\[-`{{-~]{{1,4}}")
_SMALLEST_WINDOW = 256
_SHORT_PROMPT = 1024
_KEPT_AT_A_CUT = 8
"""A server cuts to its window or to half of it, give or take the tokens that it keeps from the start."""
_PADDING_LINE, _LEAST_TOKENS_IN_A_LINE = "This line is only for counting. ", 6
_SPARE_LINES = 16
_LONGEST_REPLY = 32_768
"""Bounds the cost of a probe."""

CountTokens = Callable[[CompletionRequest], int]
"""Sends a request, and returns the server's count of its prompt."""


class TruncationCheck:
    """A server's count of tokens gives only a suspicion, since a cache or another tokenizer also changes it.

    The proof is a probe: the same prompt with a new start that is longer than the reply. A server that had room for
    the prompt and its reply counts more tokens in the probe than in those two.
    """

    def __init__(self) -> None:
        self._tokens_per_piece = 1.0
        self._most_read = _SHORT_PROMPT
        self._fixed_count: int | None = None

    def check(self, request: CompletionRequest, counted: int, written: int, count_tokens: CountTokens) -> None:
        """Raise ModelError if the model did not have the whole request before it until the end of its reply.

        `counted` and `written` are the server's counts of the tokens in the prompt and in the reply.
        """
        used = counted + min(written, _LONGEST_REPLY)
        if not self._is_suspect(request, counted, used):
            return
        padding = _PADDING_LINE * (_SPARE_LINES + (used - counted) // _LEAST_TOKENS_IN_A_LINE)
        padded = request._replace(instructions=f"{token_hex(8)}. {padding}\n{request.instructions}")
        recounted = _count(padded, count_tokens)
        if recounted is None:
            # A server that refuses the probe is one that checks its requests.
            self._most_read = max(self._most_read, 2 * used)
        elif recounted > used + _KEPT_AT_A_CUT:
            self._most_read = max(self._most_read, recounted)
            self._tokens_per_piece = min(self._tokens_per_piece, 0.9 * recounted / _pieces_in(padded))
        elif recounted < counted - _KEPT_AT_A_CUT and used + _KEPT_AT_A_CUT <= 2 * recounted:
            return  # Only the probe was cut, to half of the window.
        elif abs(recounted - counted) > _KEPT_AT_A_CUT:
            raise _too_long(f"The prompt and the reply, of {used:,} tokens, overran the model's context window")
        elif _count(request._replace(instructions="Reply in JSON.", data="{}"), count_tokens) == recounted:
            self._fixed_count = recounted
        else:
            raise _too_long(f"The model server cut the prompt to {counted:,} tokens")

    def _is_suspect(self, request: CompletionRequest, counted: int, used: int) -> bool:
        """Tell whether a prompt's count is too low or the size of a usual window, or the total the highest so far."""
        if counted < _SMALLEST_WINDOW or counted == self._fixed_count:
            return False
        is_round = (counted - _KEPT_AT_A_CUT).bit_length() != (counted + _KEPT_AT_A_CUT).bit_length()
        is_highest = used + _KEPT_AT_A_CUT >= self._most_read
        return is_round or is_highest or counted < _pieces_in(request) * self._tokens_per_piece


def _too_long(fault: str) -> ModelError:
    return ModelError(f"{fault}. {WINDOW_ADVICE}", kind="too long")


def _count(request: CompletionRequest, count_tokens: CountTokens) -> int | None:
    try:
        return count_tokens(request) or None
    except ModelError as error:
        if error.status in (400, 413, 422):
            return None
        raise


def _pieces_in(request: CompletionRequest) -> int:
    return len(_PIECE.findall(f"{request.instructions} {request.data}"))
