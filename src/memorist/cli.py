"""The `memorist` command. The reference's Command line page is generated from this file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from memorist import Memorist
from memorist.models.errors import MemoristError, SetupError
from memorist.models.version import VERSION

app = typer.Typer(
    name="memorist",
    help="Memory for AI agents: a self-hosted server, and the handbook that runs on it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

groups = typer.Typer(help="Define and inspect the groups of a running server.", no_args_is_help=True)
app.add_typer(groups, name="groups")

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")]


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"memorist {VERSION}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S"))
    log = logging.getLogger("memorist")
    log.handlers = [handler]
    log.setLevel(logging.INFO)


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs MEMORIST_ADMIN_KEY.")
    ] = "127.0.0.1",
    port: Port = 8420,
    db: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_URL",
            help="The SQLite database. Default: MEMORIST_DB, or else a file in your user data folder.",
        ),
    ] = None,
) -> None:
    """Run the API and its worker."""
    # Imported here so that --help is quick.
    from memorist.server import listening
    from memorist.server.app import admit_by, create_app
    from memorist.server.background import WorkerThreads
    from memorist.server.settings import Settings, reveal

    with _plain_errors():
        settings = Settings.read(db=db)
        key = reveal(settings.admin_key)
        with listening.listen(host, port, has_key=key is not None) as listener:
            engine = settings.open_engine()
            worker = WorkerThreads(engine, settings.llm_concurrency if settings.llm_url else 1)
            try:
                typer.echo(f"Memorist {VERSION} is serving at {listening.url_of(listener)}")
                typer.echo(f"  Data:    {engine.database.path or 'in memory, lost when the server stops'}")
                typer.echo(f"  Callers: {'those with the key' if key else 'any on this machine (no key is set)'}")
                typer.echo(f"  Model:   {settings.llm_model or 'none, so extraction goes by rules'}")
                listening.serve(create_app(engine, admit_by(key)), listener)
            finally:
                worker.stop()


@app.command()
def docs(port: Port = 8420) -> None:
    """Serve the handbook, with a temporary API on the same port for its examples."""
    from memorist.handbook.serving import serve_handbook

    with _plain_errors():
        serve_handbook(port, typer.echo)


@app.command()
def mcp(
    user: Annotated[
        str, typer.Option(envvar="MEMORIST_USER_ID", help="Whose memory the tools reach. Default: MEMORIST_USER_ID.")
    ],
    group: Annotated[str, typer.Option(help="The group to remember in and recall from.")] = "default",
    topic: Annotated[str | None, typer.Option(help="The topic to remember in, where the group has several.")] = None,
    db: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="A database to open in this process. Default: the server at MEMORIST_URL."),
    ] = None,
) -> None:
    """Offer remember, recall, replay and forget to an MCP host, on standard input and output."""
    with _plain_errors():
        try:
            from memorist.integrations._mcp import tools_for
        except ModuleNotFoundError as error:
            raise SetupError(str(error)) from error
        with Memorist() if db is None else Memorist.embedded(db) as client:
            tools_for(client, user, group, topic).run("stdio")


@groups.command("apply")
def apply_groups(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="A YAML file with one group in each document, or - for standard input."),
    ],
) -> None:
    """Create or change the groups that a YAML file defines."""
    from memorist import group_files

    with _plain_errors(), Memorist() as client:
        wanted = group_files.read(file.read(), getattr(file, "name", "The input"))
        known = {group.name: group for group in client.groups.list()}
        for group in wanted:
            stored = client.groups.put(**group.model_dump())
            change = "created" if group.name not in known else "unchanged" if stored == known[group.name] else "changed"
            typer.echo(f"{group.name}: {change}")


@groups.command("list")
def list_groups() -> None:
    """List the groups, with their topics."""
    with _plain_errors(), Memorist() as client:
        for group in client.groups.list():
            typer.echo(f"{group.name}: {', '.join(topic.topic_name for topic in group.topics)}")


@groups.command("show")
def show_group(
    name: Annotated[str, typer.Argument(help="The group's name.")] = "default",
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Draw its pipeline as a Mermaid diagram.")] = False,
) -> None:
    """Print a group as YAML that `apply` takes."""
    from memorist import group_files

    with _plain_errors(), Memorist() as client:
        group = client.groups.get(name)
        typer.echo(group_files.as_mermaid(group.pipeline) if mermaid else group_files.as_yaml(group))


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except MemoristError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        pass
