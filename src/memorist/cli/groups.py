"""`memorist groups`"""

from typing import Annotated

import typer

from memorist import Memorist
from memorist.cli.common import plain_errors

groups = typer.Typer(help="Define and inspect the groups of a running server.", no_args_is_help=True)


@groups.command("apply")
def apply_groups(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="A YAML file with one group in each document, or - for standard input."),
    ],
) -> None:
    """Create or change the groups that a YAML file defines."""
    from memorist import group_files

    with plain_errors(), Memorist() as client:
        wanted = group_files.read(file.read(), getattr(file, "name", "The input"))
        known = {group.name: group for group in client.groups.list()}
        for group in wanted:
            stored = client.groups.put(**group.model_dump())
            change = "created" if group.name not in known else "unchanged" if stored == known[group.name] else "changed"
            typer.echo(f"{group.name}: {change}")


@groups.command("list")
def list_groups() -> None:
    """List the groups, with their topics."""
    with plain_errors(), Memorist() as client:
        for group in client.groups.list():
            typer.echo(f"{group.name}: {', '.join(topic.topic_name for topic in group.topics)}")


@groups.command("show")
def show_group(
    name: Annotated[str, typer.Argument(help="The group's name.")] = "default",
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Draw its pipeline as a Mermaid diagram.")] = False,
) -> None:
    """Print a group as YAML that `apply` takes."""
    from memorist import group_files

    with plain_errors(), Memorist() as client:
        group = client.groups.get(name)
        typer.echo(group_files.as_mermaid(group.pipeline) if mermaid else group_files.as_yaml(group))
