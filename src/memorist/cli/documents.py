"""`memorist documents`"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from memorist import Memorist, MemoristError
from memorist.cli.common import AsJson, plain_errors, shown, shown_in_lines
from memorist.cli.document_files import DocumentFile, find_files, folder_id, is_behind_a_link
from memorist.cli.examples import epilog
from memorist.cli.memories import GroupOption, naming_options, print_list
from memorist.models.documents import DocumentReceipt
from memorist.models.errors import SetupError

_FOLDER = "memorist_folder"
"""The key in a document's metadata that tells which folder it came from."""
_DELETIONS_AT_ONCE = 20
"""On SQLite, deletions that arrive together share one rewrite of the file."""

documents = typer.Typer(help="Store, read and delete documents on a running server.", no_args_is_help=True)

NameArgument = Annotated[str, typer.Argument(help="The name of the document.")]
OwnerOption = Annotated[
    str | None, typer.Option(metavar="ID", help="The id of the user. Leave it out for a shared topic.")
]
TopicOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The name of the topic, if the group has more than one that fits.")
]


@documents.command("put", epilog=epilog("documents put"))
def put_documents(
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, help="Markdown or plain text files in UTF-8, or folders of .md and .txt files."),
    ],
    name: Annotated[
        str | None,
        typer.Option(
            help="The document's name, for a single file. Default: the file's name, or its path in the folder."
        ),
    ] = None,
    user: OwnerOption = None,
    group: GroupOption = "default",
    topic: TopicOption = None,
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Also delete the documents of these folders whose files are gone."),
    ] = False,
) -> None:
    """Store files as documents, or replace the documents with their names."""
    with plain_errors(), naming_options(), Memorist() as client:
        files = find_files(paths)
        if prune and (name is not None or not any(file.folder for file in files)):
            raise SetupError("--prune needs a folder, and no --name.")
        if name is not None:
            if len(files) > 1:
                raise SetupError(f"--name needs a single file, and there are {len(files):,}.")
            files = [files[0]._replace(name=name, folder=None)]
        scope = {"user_id": user, "group": group, "topic": topic}
        stored = [receipt for file in files if (receipt := _store(client, file, scope))]
        if failed := len(files) - len(stored):
            raise SetupError(f"{failed:,} of {len(files):,} files were not stored{', so nothing was pruned' * prune}.")
        if prune:
            _prune(client, paths, files, scope | {"topic": stored[0].topic})


def _prune(client: Memorist, paths: list[Path], files: list[DocumentFile], scope: dict[str, Any]) -> None:
    names, folders = {file.name for file in files}, {folder_id(path): path for path in paths if path.is_dir()}
    gone = [
        document.name
        for document in client.documents.iterate(**scope)
        if (folder := folders.get(str(document.metadata.get(_FOLDER))))
        and document.name not in names
        and not is_behind_a_link(folder, document.name)
    ]

    def delete(name: str) -> None:
        client.documents.delete(name, **scope)
        typer.echo(f"{shown(name)}: deleted")

    with ThreadPoolExecutor(_DELETIONS_AT_ONCE) as pool:
        list(pool.map(delete, gone))


def _store(client: Memorist, file: DocumentFile, scope: dict[str, Any]) -> DocumentReceipt | None:
    """Store one file, or report its own fault. A fault that every file would have is raised."""
    metadata = {_FOLDER: file.folder} if file.folder else None
    try:
        stored = client.documents.put(file.name, file.read(), format=file.format, metadata=metadata, **scope)
    except (SetupError, OSError) as error:
        typer.echo(error, err=True)
        return None
    except MemoristError as error:
        if getattr(error, "code", None) not in ("empty-content", "invalid-text", "too-large"):
            raise
        typer.echo(f"{shown(file.path)}: {error}", err=True)
        return None
    typer.echo(
        f"{shown(stored.name)}: version {stored.version}, {stored.chunks:,} chunks, {stored.embedded:,} embedded"
    )
    return stored


@documents.command("list", epilog=epilog("documents list"))
def list_documents(
    user: OwnerOption = None, group: GroupOption = "default", topic: TopicOption = None, as_json: AsJson = False
) -> None:
    """List a group's shared documents and a user's own, sorted by name."""
    with plain_errors(), naming_options(), Memorist() as client:
        found = sorted(
            client.documents.iterate(user_id=user, group=group, topic=topic), key=lambda document: document.name
        )
        lines = [
            f"{document.name}: {document.topic}, version {document.version}, {document.chunks:,} chunks"
            for document in found
        ]
        print_list(found, lines, as_json, "There are no documents.")


@documents.command("get", epilog=epilog("documents get"))
def get_document(
    name: NameArgument, user: OwnerOption = None, group: GroupOption = "default", topic: TopicOption = None
) -> None:
    """Print a document's text."""
    with plain_errors(), naming_options(), Memorist() as client:
        text = client.documents.get(name, user_id=user, group=group, topic=topic).content
        # A file gets the exact text, and a terminal nothing that it would obey.
        typer.echo(shown_in_lines(text) if sys.stdout.isatty() else text.encode(), nl=False)


@documents.command("delete", epilog=epilog("documents delete"))
def delete_document(
    name: NameArgument, user: OwnerOption = None, group: GroupOption = "default", topic: TopicOption = None
) -> None:
    """Permanently delete a document."""
    with plain_errors(), naming_options(), Memorist() as client:
        client.documents.delete(name, user_id=user, group=group, topic=topic)
        typer.echo(f"Deleted {shown(name)}.")
