"""`memorist documents`, on files as people save them."""

import os
import shlex
from pathlib import Path
from threading import Barrier

import pytest
from typer.testing import CliRunner

from memorist.cli import app
from memorist.client.documents import Documents

TEXT = "# Café\n\nIt opens at nine.\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, memorist_server):
    monkeypatch.chdir(tmp_path)


def invoke(line):
    return CliRunner().invoke(app, ["documents", *shlex.split(line)], catch_exceptions=False)


def save(name, content=TEXT):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def test_a_folder_is_stored_by_path_and_costs_nothing_the_second_time(client):
    for name in ("kb/a.md", "kb/more/B.TXT", "kb/.git/c.md", "kb/._a.md", "kb/logo.png"):
        save(name)
    assert (
        invoke("put kb --user ann").stdout
        == "a.md: version 1, 1 chunks, 1 embedded\nmore/B.TXT: version 1, 1 chunks, 1 embedded\n"
    )
    save("kb/a.md", TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert invoke("put kb --user ann").stdout.count("version 1, 1 chunks, 0 embedded") == 2
    assert {each.name: each.format for each in client.documents.iterate(user_id="ann")} == {
        "a.md": "markdown",
        "more/B.TXT": "text",
    }
    assert invoke("get a.md --user ann").stdout == TEXT
    assert invoke("delete a.md --user ann").exit_code == 0
    assert invoke("list --user ann").stdout == "more/B.TXT: UserKnowledge, version 1, 1 chunks\n"


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("bad.md", TEXT.encode("cp1252"), "bad.md is not UTF-8 text, from byte 5"),
        ("bad.md", TEXT.encode("utf-16"), "bad.md is not UTF-8"),
        ("bad.md", "Plain.".encode("utf-16-le"), "bad.md: content has a NUL character"),
        ("bad.md", "\n", "bad.md: content: The text is empty"),
        ("bad.pdf", "%PDF-1.4", "Convert it to Markdown"),
        ("bad.txt", "x" * (2**20 + 1), "the limit is 1,048,576"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_and_fails_the_command_and_the_others_are_stored(client, name, content, named):
    save(name, content)
    save("good.md")
    done = invoke(f"put {name} good.md --user ann")
    assert done.exit_code == 1 and named in done.stderr and "1 of 2 files were not stored" in done.stderr
    assert [each.name for each in client.documents.iterate(user_id="ann")] == ["good.md"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("put a/x.md b/x.md --user ann", "would have one name"),
        ("put a/x.md b/y.md --name z --user ann", "--name needs a single file"),
        ("put empty --user ann", "has no file that ends in .md"),
        ("put a", "so give --user"),
        ("get absent --user ann", "no document 'absent'"),
    ],
)
def test_a_wrong_command_stores_nothing(client, line, named):
    for name in ("a/x.md", "b/x.md", "b/y.md", "empty/logo.png"):
        save(name)
    done = invoke(line)
    assert done.exit_code == 1 and named in done.stderr
    assert not list(client.documents.iterate(user_id="ann"))


def names(client):
    return sorted(each.name for each in client.documents.iterate(user_id="ann"))


def test_pruning_deletes_only_what_came_from_the_folder_and_has_left_it(client):
    for name in ("kb/a.md", "kb/old/b.md", "other/kb/c.md", "d.md"):
        save(name)
    invoke("put kb other/kb d.md --user ann")
    invoke("put kb --user bo")
    client.documents.put("e.md", TEXT, user_id="ann", metadata={"memorist_folder": {}})
    for name in ("kb/old/b.md", "other/kb/c.md", "d.md"):
        Path(name).unlink()
    invoke("put kb --user ann")
    assert len(names(client)) == 5
    assert invoke("put other/../kb --prune --user ann").stdout.endswith("0 embedded\nold/b.md: deleted\n")
    assert names(client) == ["a.md", "c.md", "d.md", "e.md"]
    assert client.documents.get("old/b.md", user_id="bo")


@pytest.mark.parametrize(
    ("mishap", "line", "named"),
    [
        (lambda: Path("kb/a.md").unlink(), "kb", "has no file"),
        (lambda: save("kb/a.md", b"\xff"), "kb", "nothing was pruned"),
        (lambda: Path("kb/b.md").symlink_to("unmounted/b.md"), "kb", "nothing was pruned"),
        (lambda: Path("kb/locked").mkdir(), "kb", "kb/locked cannot be read: Permission denied"),
        (lambda: None, "kb/a.md", "--prune needs a folder"),
        (lambda: None, "kb --name x", "no --name"),
    ],
    ids=range(6),
)
def test_nothing_is_pruned_after_a_mishap(client, monkeypatch, mishap, line, named):
    def scandir(path, real=os.scandir):
        if "locked" in str(path):  # No permission would stop root.
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    save("kb/a.md")
    save("kb/b.md")
    invoke("put kb --user ann")
    Path("kb/b.md").unlink()
    mishap()
    monkeypatch.setattr(os, "scandir", scandir)
    done = invoke(f"put {line} --prune --user ann")
    assert done.exit_code == 1 and named in done.stderr
    assert names(client) == ["a.md", "b.md"]


def test_pruning_sends_its_deletions_together_so_that_they_share_a_rewrite(client, monkeypatch):
    def delete(*arguments, real=Documents.delete, **scope):
        together.wait()
        real(*arguments, **scope)

    together, gone = Barrier(5, timeout=20), [f"{number}.md" for number in range(5)]
    for name in ("a.md", *gone):
        save(f"kb/{name}")
    invoke("put kb --user ann")
    for name in gone:
        Path("kb", name).unlink()
    monkeypatch.setattr(Documents, "delete", delete)
    assert sorted(invoke("put kb --prune --user ann").stdout.splitlines()[1:]) == [f"{name}: deleted" for name in gone]
    assert names(client) == ["a.md"]


def test_pruning_keeps_the_documents_of_a_subfolder_that_has_become_a_link(client):
    for name in ("kb/a.md", "kb/gone.md", "kb/hr/leave/b.md"):
        save(name)
    Path("link").symlink_to("kb")
    invoke("put link --user ann")
    Path("kb/gone.md").unlink()
    Path("kb/hr").symlink_to(Path("kb/hr").rename("moved").resolve())
    assert invoke("put link --prune --user ann").exit_code == 0
    assert names(client) == ["a.md", "hr/leave/b.md"]
