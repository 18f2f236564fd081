"""Summaries without a language model: the latest statements that fit, word for word."""

from memorist.pipeline import sentences
from memorist.search.encoding import fingerprint

SUMMARY_CHARACTERS = 2000
LINE_CHARACTERS = 500


def summarise(statements: list[str]) -> str:
    """One statement a line, oldest first. A repeat counts at its latest place."""
    kept: dict[str, str] = {}
    room = SUMMARY_CHARACTERS + 1
    for line in reversed([line for statement in statements for line in _lines(statement)]):
        if fingerprint(line) in kept:
            continue
        if (room := room - len(line) - 1) < 0:
            break
        kept[fingerprint(line)] = line
    return "\n".join(reversed(kept.values()))


def _lines(statement: str) -> list[str]:
    """A long statement goes in sentence by sentence, so that it need not give way all at once."""
    is_long = len(statement) > LINE_CHARACTERS
    parts = [statement[start:end] for start, end in sentences.split(statement)] if is_long else [statement]
    lines = (" ".join(part.split()) for part in parts if part.strip())
    return [line if len(line) <= SUMMARY_CHARACTERS else f"{line[:LINE_CHARACTERS]} […]" for line in lines]
