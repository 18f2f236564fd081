"""Summaries without a language model: the latest statements that fit, word for word."""

from memorist.search.encoding import fingerprint

SUMMARY_CHARACTERS = 2000


def summarise(statements: list[str]) -> str:
    """One statement a line, oldest first. A repeat counts at its latest place."""
    kept: dict[str, str] = {}
    room = SUMMARY_CHARACTERS + 1
    for statement in reversed(statements):
        line = " ".join(statement.split())
        if len(line) > SUMMARY_CHARACTERS:
            line = line[: SUMMARY_CHARACTERS // 4] + " […]"
        if not line or fingerprint(line) in kept:
            continue
        if (room := room - len(line) - 1) < 0:
            break
        kept[fingerprint(line)] = line
    return "\n".join(reversed(kept.values()))
