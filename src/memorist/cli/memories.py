"""`memorist add`, `recall`, `search` and `replay`: a quick look at a running server."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated

import typer
from pydantic import BaseModel

from memorist import InvalidRequestError, Memorist
from memorist.cli.common import AsJson, plain_errors, shown, shown_in_lines
from memorist.models.errors import SetupError
from memorist.models.messages import searchable_text

UserOption = Annotated[str | None, typer.Option(metavar="ID", help="The id of the user.")]
GroupOption = Annotated[str, typer.Option(metavar="NAME", help="The name of the group.")]

_SPELLINGS = {
    "user_id": "--user",
    "conversation_id": "--conversation",
    "max_tokens": "--max-tokens",
    "limit": "--limit",
    "last": "--last",
    "query": "QUERY",
    "input": "TEXT",
}
# An argument leads its message, or ends a request such as "so give a user_id".
_ARGUMENT = re.compile(r"(?:^|(?<=; ))(\w+)(?=: )|(?<=give )a (user_id)$")


@contextmanager
def naming_options(**own: str) -> Iterator[None]:
    """Make an error name the command's options, instead of the client's arguments."""
    spellings = _SPELLINGS | own
    try:
        yield
    except InvalidRequestError as error:
        error.args = (_ARGUMENT.sub(lambda found: spellings.get(found[1] or found[2], found[0]), error.detail),)
        raise


def _parse_time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        return time if time.tzinfo else time.astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter(f"Give a time such as 2026-05-10 or 2026-05-10T09:30-07:00, not {text!r}.") from None


def add(
    text: Annotated[str, typer.Argument(help="The text to extract memories from, such as a user's message.")],
    user: UserOption = None,
    group: GroupOption = "default",
    conversation: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The conversation that the text came from. The text is not appended to it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Extract memories from a text, wait for the run, and print how many memories were created and updated."""
    with plain_errors(), naming_options(), Memorist() as client:
        run = client.runs.wait(
            client.memories.add(text, user_id=user, group=group, conversation_id=conversation).run_id
        )
        done = run.committed_operations
        summary = f"{run.status}: {len(done.created)} created, {len(done.updated)} updated"
        typer.echo(run.model_dump_json() if as_json else summary)
        if run.status == "failed":
            raise SetupError(f"Run {run.run_id} failed. {run.error}")


def recall(
    query: Annotated[str, typer.Argument(help="The user's message, or any other query.")],
    user: UserOption = None,
    max_tokens: Annotated[int, typer.Option(min=0, help="The token budget for the text.")] = 1000,
    conversation: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The conversation in progress, whose latest messages are not quoted."),
    ] = None,
    group: GroupOption = "default",
    asked_at: Annotated[
        datetime | None,
        typer.Option(
            parser=_parse_time,
            metavar="TIME",
            help="When the query is asked, in ISO 8601. Without an offset, it is local time. Default: now.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print the recalled text that an LLM's prompt would get for a query."""
    with plain_errors(), naming_options(), Memorist() as client:
        found = client.recall(
            query, user_id=user, max_tokens=max_tokens, conversation_id=conversation, group=group, asked_at=asked_at
        )
        if as_json:
            typer.echo(json.dumps(found.model_dump(mode="json")))
        elif found.text:
            typer.echo(shown_in_lines(found.text))
        else:
            typer.echo(f"Nothing relevant was found that fits in {max_tokens:,} tokens.", err=True)


def search(
    query: Annotated[str, typer.Argument(help="The text to search for.")],
    user: UserOption = None,
    group: GroupOption = "default",
    limit: Annotated[int, typer.Option(help="The maximum number of memories to print.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Search a user's memories, and print the best match first."""
    with plain_errors(), naming_options(), Memorist() as client:
        found = client.memories.search(query, user_id=user, group=group, limit=limit)
        print_list(found, [memory.content for memory in found], as_json)


def replay(
    conversation: Annotated[str, typer.Argument(help="The id of the conversation.")],
    user: UserOption = None,
    last: Annotated[int | None, typer.Option(help="Print only this many messages, from the end.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a conversation's messages, in order."""
    with plain_errors(), naming_options(conversation_id="CONVERSATION"), Memorist() as client:
        log = client.conversations
        found = (
            list(log.messages(conversation, user_id=user))
            if last is None
            else log.replay(conversation, user_id=user, last=last).messages
        )
        print_list(
            found, [f"{message.sequence} {message.role}: {searchable_text(message)}" for message in found], as_json
        )


def print_list(found: Iterable[BaseModel], lines: list[str], as_json: bool, empty: str = "Nothing was found.") -> None:
    if as_json:
        typer.echo(json.dumps([model.model_dump(mode="json") for model in found]))
    else:
        typer.echo("\n".join(map(shown, lines)) or empty, err=not lines)
