"""Finds every kind of secret in a text, and masks them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from memorist.text.secrets import assignments, echoes, formats, labels, numbers, private_keys, prose, replies
from memorist.text.secrets.prefilter import may_hold_secret
from memorist.text.secrets.spans import Kind, Span, lower, merged, replaced

# Masking one secret can bring a label within reach of another. The bound keeps a contrived text linear.
_MOST_PASSES = 4
_POSTAL_CODE = re.compile(r"(?i)pin ?_?code\W{1,9}(?:is )?[1-9]\d{5}\b")
# The form in which the built-in extractor stores a short answer. A question may have quotation marks of its own.
_QUOTED_REPLY = [
    re.compile(rf'In reply to "(?=(.{{1,{replies.LONGEST_QUESTION}}}{lazy})": (.{{1,{replies.LONGEST_REPLY}}}))')
    for lazy in ("?", "")
]
_FRAGMENT = re.compile(r"[^…\s][^…]*")


class Request(NamedTuple):
    """The masked end of an earlier message, which may have asked for a secret."""

    text: str
    is_answered: bool = False


class Context(NamedTuple):
    """What the earlier messages tell about a text."""

    previous: str
    """The masked end of the message before."""
    requests: list[Request]
    secrets: echoes.Secrets

    def followed_by(self, masked: str) -> "Context":
        """Return the context of a message's next content part."""
        requests = self.requests or [Request(self.previous)]
        return self._replace(previous=masked[-replies.LONGEST_QUESTION :], requests=requests)


_NO_CONTEXT = Context("", [], {})


def mask(text: str, *, asked: str = "") -> str:
    """Replace each secret with a marker such as `[redacted password]`, and keep the rest of the text.

    `asked` is the message before, which may have asked for a secret that this text gives with no label, or told one
    that this text repeats.
    Masking a masked text changes nothing.
    """
    return mask_in_context(text, asked=asked)


def mask_in_context(text: str, *, asked: str | Context = "", field: str = "", marker: str | None = None) -> str:
    """Mask as `mask` does. `field` is the JSON key that holds the text, and `marker` replaces the usual markers."""
    return mask_and_collect(text, _context_of(asked) if isinstance(asked, str) else asked, field, marker)[0]


def mask_and_collect(
    text: str, context: Context, field: str = "", marker: str | None = None
) -> tuple[str, echoes.Secrets]:
    """Return the masked text, and the secrets that were taken out of it."""
    secrets: echoes.Secrets = {}
    may_reply = len(text) <= replies.LONGEST_REPLY and (context.requests or may_hold_secret(context.previous))
    if not (may_reply or may_hold_secret(f"{field} {text}") or any(value in text for value in context.secrets)):
        return text, secrets
    for _ in range(_MOST_PASSES):
        spans = [*_in_field(field, text)] if field else [*_find(text, context.previous)]
        spans += _in_quoted_replies(text)
        if len(text) <= replies.LONGEST_REPLY:
            for request in [Request(context.previous), *context.requests]:
                spans += replies.find(text, request.text, is_answered=request.is_answered)
        spans = merged([*spans, *echoes.find(text, context.secrets)])
        if not spans or (masked := replaced(text, spans, marker)) == text:
            break
        secrets |= echoes.values_at(text, spans)
        text = masked
    return text, secrets


def may_ask(text: str) -> bool:
    """Tell whether a text names any kind of secret."""
    return bool(labels.find(text, lower(text), of_numbers=True))


def _context_of(asked: str) -> Context:
    if not asked:
        return _NO_CONTEXT
    masked, secrets = mask_and_collect(asked, _NO_CONTEXT)
    return Context(masked[-replies.LONGEST_QUESTION :], [], echoes.latest(secrets))


def _in_quoted_replies(text: str) -> Iterator[Span]:
    """Find the secret in `In reply to "What is your password?": hunter2`."""
    done = set()
    for match in (match for form in _QUOTED_REPLY for match in form.finditer(text)):
        if match.span(1) in done or not may_ask(match[1]):
            continue
        done.add(match.span(1))
        question = replaced(match[1], merged(_find(match[1])))
        for part in _FRAGMENT.finditer(text, *match.span(2)):
            for start, end, kind in replies.find(part[0], question):
                yield Span(part.start() + start, part.start() + end, kind)


def _in_field(field: str, text: str) -> Iterator[Span]:
    prefix = f'{field[-60:]}: "'
    # Quotation marks and line breaks in a short value must not end it early.
    for inner in dict.fromkeys([text, re.sub(r'["\\\n]', "~", text) if len(text) <= 200 else text]):
        for start, end, kind in _find(f'{prefix}{inner}"'):
            start, end = max(0, start - len(prefix)), min(len(text), end - len(prefix))
            if start < end and (inner is text or end - start == len(text)):
                yield Span(start, end, kind)


def _find(text: str, asked: str = "") -> Iterator[Span]:
    lowered = lower(text)
    yield from private_keys.find(text)
    yield from formats.find(text, lowered)
    yield from numbers.find(text, asked)
    found, done = labels.find(text, lowered), 0
    by_kind = sorted(found, key=lambda label: label.kind)
    limits = {label.start: after.start for label, after in pairwise(by_kind) if label.kind is after.kind}
    for label in found:
        # In India a PIN code is a postal code.
        if label.start < done or (label.kind is Kind.PIN and _is_postal_code(text, label)):
            continue
        assigned = assignments.value_of(text, label)
        for span in [assigned] if assigned else prose.values_of(text, label, limits.get(label.start, len(text))):
            done = max(done, span.end)
            yield span


def _is_postal_code(text: str, label: labels.Label) -> bool:
    is_of_a_device = not {"card", "atm", "bank", "phone", "sim", "door", "upi"}.isdisjoint(label.before)
    return _POSTAL_CODE.match(text, label.start) is not None and not is_of_a_device
