"""`memorist export`, `backup` and `reembed`. These work on the database itself."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from memorist.cli.common import Db, Project, checked_project, checked_user, opened, plain_errors, progress, warn
from memorist.cli.files import atomic_write
from memorist.models.errors import SetupError

_STANDARD = Path("-")


def export(
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")] = _STANDARD,
    project: Project = "default",
    user: Annotated[str | None, typer.Option(metavar="ID", help="Export only this user's data.")] = None,
    db: Db = None,
) -> None:
    """Export a project's groups, conversations, memories and documents as JSON Lines, with history and sources."""
    from memorist.engine.exports import exporter
    from memorist.storage.queries import backlog, groups, partitions, settings

    with plain_errors(), opened(db) as database, database.read() as tx, ExitStack() as stack:
        if (project_id := groups.find_project(tx, checked_project(project))) is None:
            raise SetupError(f"There is no project {project!r} in {database.name}.")
        folds = settings.get(tx, "fold_user_ids") == "true"
        user = user.lower() if checked_user(user) and user and folds else user
        total, unfinished = exporter.count(tx, project_id, user), backlog.count_unfinished(tx, project_id, user)
        if user and not partitions.of_user(tx, project_id, user):
            raise SetupError(f"Project {project!r} has no conversation or memory of the user {user!r}.")
        tell = stack.enter_context(progress())
        output = (
            sys.stdout.buffer
            if file == _STANDARD
            else stack.enter_context(stack.enter_context(atomic_write(file)).open("wb"))
        )
        for done, record in enumerate(exporter.records(tx, project_id, user, folds_user_ids=folds)):
            output.write(exporter.as_line(record))
            tell("Exporting", min(done, total), total)
        output.flush()
        stack.close()
        typer.echo(f"Exported {total:,} conversations, messages, memories and documents.", err=True)
        if unfinished:
            advice = "Let them finish, flush the buffers, retry those that failed, and export again."
            warn(f"An import will not have the memories of {unfinished:,} unfinished runs. {advice}")


def backup(
    file: Annotated[Path, typer.Argument(help="The backup file to create. It must not exist yet.")], db: Db = None
) -> None:
    """Back up the whole database to a file. The backup is a consistent snapshot, even while servers are running."""
    with plain_errors():
        if file == _STANDARD:
            raise SetupError("A backup cannot go to standard output. Give a file's name.")
        if file.exists():
            raise SetupError(f"{file} exists. Give a new name, so that no earlier backup is lost.")
        # A backup is what one makes before an upgrade.
        with opened(db, upgrades=False) as database, atomic_write(file) as unfinished, progress() as tell:
            tell("Copying", 0, None)
            database.copy_to(unfinished)
        typer.echo(f"Backed up {database.name} to {file}, {file.stat().st_size / 1e6:,.1f} MB.")


def reembed(db: Db = None) -> None:
    """Recompute all embeddings, after you change the embedding model in the settings.

    Stop the servers first. If the command is interrupted, run it again to continue.
    """
    from memorist.engine.reembed import change_to, embed_missing
    from memorist.search.encoding import Encoder
    from memorist.server.settings import Settings

    with plain_errors(), opened(db) as database:
        if (embedder := Settings.read().load_embedder()) is None:
            raise SetupError("MEMORIST_EMBEDDER is none, so there is nothing to embed with.")
        # It is tried first, since the old vectors are about to go.
        (encoder := Encoder(embedder)).encode_all(["Memorist"])
        change_to(database, embedder)
        with progress() as tell:
            done = embed_missing(database, encoder, partial(tell, "Embedding"))
        typer.echo(f"Embedded {done:,} texts. All vectors are now those of {embedder.name}.")
