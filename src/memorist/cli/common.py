"""What the commands share."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from memorist.models import limits
from memorist.models.errors import MemoristError, SetupError
from memorist.models.fields import NAME_PATTERN, UNSTORABLE
from memorist.models.problems import Problem

if TYPE_CHECKING:
    from memorist.storage.database.base import Database

Db = Annotated[
    str | None,
    typer.Option(
        metavar="PATH_OR_URL",
        help="The database: a SQLite file or a postgresql:// address. "
        "Default: MEMORIST_DB, or else a file in your user data folder.",
    ),
]
Project = Annotated[str, typer.Option(metavar="NAME", help="The name of the project.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_SECONDS_BETWEEN_LINES = 5
# Control characters other than tab and line feed, and the overrides of writing direction.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@contextmanager
def plain_errors(*, runs_until_stopped: bool = False) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (MemoristError, Problem, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        if not runs_until_stopped:
            typer.echo("Interrupted.", err=True)
            raise typer.Exit(130) from None


@contextmanager
def opened(db: str | None, *, may_create: bool = False, upgrades: bool = True) -> Iterator["Database"]:
    """The database alone, for a command that needs no embedder."""
    from memorist.server.settings import Settings
    from memorist.storage.database.opening import open_database
    from memorist.storage.migrations import migrate

    with closing(open_database(Settings.read(db=db).location, may_create=may_create)) as database:
        if not may_create:
            migrate.require_ours(database)
        if upgrades:
            migrate.prepare(database)
        yield database


def checked_project(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise SetupError(f"A project's name has only letters, digits, _ and -, unlike {name!r}.")
    return name


def checked_user(user_id: str | None) -> str | None:
    """An empty one is an unset variable, and must not stand for all users."""
    if user_id is not None and (UNSTORABLE.search(user_id) or not 1 <= len(user_id.encode()) <= limits.ID_BYTES):
        raise SetupError(f"--user must be text of 1 to {limits.ID_BYTES} bytes, not {user_id!r}.")
    return user_id


def warn(text: str) -> None:
    typer.echo(f"Warning: {text}", err=True)


def shown(text: object) -> str:
    """On one line, with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in str(text))


def shown_in_lines(text: str) -> str:
    """Escape what a terminal would obey, and keep the rest as it is: line breaks, joiners and wide spaces too."""
    return _CONTROLS.sub(lambda control: shown(control[0]), text)


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Takes a stage, how many are done, and of how many. It shows a bar; or in a log, a line now and then."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    )
    task, last_line = bar.add_task("", total=None), monotonic()

    def tell(stage: str, done: int, total: int | None) -> None:
        nonlocal last_line
        bar.update(task, description=stage, completed=done, total=total)
        if bar.disable and monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            typer.echo(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""), err=True)
            last_line = monotonic()

    with bar:
        yield tell
