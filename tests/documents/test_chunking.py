"""How a document is cut into chunks."""

import random
import re
from pathlib import Path

import pytest

from memorist.engine.documents.chunker import chunks_of
from memorist.models.problems import Problem
from tests.support.processes import ROOT

HANDBOOK = Path(__file__).parent.parent.joinpath("support/handbook.md").read_text()


def texts(document, format="markdown"):
    return [chunk.text for chunk in chunks_of(document, format)]


def placed(document, format):
    return [(chunk.section, chunk.text) for chunk in chunks_of(document, format)]


def sentences(count, start=0):
    return [
        f"Rule {number} says that parcel {number * 7} is weighed before it leaves."
        for number in range(start, start + count)
    ]


def test_each_chunk_has_the_headings_above_it():
    found = {chunk.text.split()[0]: chunk.section for chunk in chunks_of(HANDBOOK, "markdown")}
    assert found["Welcome."] == ("Staff handbook",)
    assert found["Book"] == ("Staff handbook", "Travel")
    assert found["Contractors"] == ("Staff handbook", "Time off", "Contractors")
    assert not any("comment" in heading or "owner" in heading for path in found.values() for heading in path)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("Top\n===\n\nSub\n---\nText.", [(("Top", "Sub"), "Text.")]),
        ("### Deep\nOne.\n# High\nTwo.", [(("Deep",), "One."), (("High",), "Two.")]),
        ("## The *new* [`api`](x.md) &amp; more {#id} ##\nText.", [(("The new api & more",), "Text.")]),
        (
            "# News\n## Closed on Friday\n## Parking\nFree.",
            [(("News", "Closed on Friday"), ""), (("News", "Parking"), "Free.")],
        ),
        ("---\ntitle: 'Trips'\n---\n# Travel\nText.", [(("Travel",), "Text.")]),
        ("<!-- Never closed.\n\nText.", [((), "<!-- Never closed.\nText.")]),
        ('+++\ntitle = "Trips"\n+++\nText.', [(("Trips",), "Text.")]),
        ("---\n\nNo front matter.\n\n---\nMore.", [((), "No front matter.\n\nMore.")]),
        (
            "#\nText.\n\n<!--\nHidden.\n-->\n\n[docs]: https://example.com",
            [((), "Text.\n\n[docs]: https://example.com")],
        ),
    ],
)
def test_headings_are_read_in_each_of_their_forms(document, expected):
    assert placed(document, "markdown") == expected


def test_plain_text_has_only_underlined_headings():
    document = "# 1 in the charts.\n\nTravel\n------\n    Indented.\n\n<!-- Kept. -->"
    assert placed(document, "text") == [((), "# 1 in the charts."), (("Travel",), "    Indented.\n\n<!-- Kept. -->")]


FORMS = [
    "{q}\n\n{a}\n\n",
    "{q}\n{a}\n",
    "{q} {a}\n\n",
    "**{q}**\n\n{a}\n\n",
    "**{q}** {a}\n\n",
    "Q: {q}\nA: {a}\n",
    "**Q:** {q}\n\n**A:** {a}\n\n",
    "Q. {q}\n\nA. {a}\n\n",
    "- {q} {a}\n",
    "1. {q}\n\n   {a}\n\n",
    "- {q}\n  - {a}\n",
    "> {q}\n\n{a}\n\n",
    "{q}\n: {a}\n\n",
    "<details><summary>{q}</summary>\n\n{a}\n\n</details>\n\n",
    "### {q}\n\n{a}\n\n",
]


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Can I take item {}?", "Only with form {}."),
        ("How often is item {} checked?", "Every {} days"),
        ("¿Puedo llevar el {}?", "Solo con el permiso {}."),
        ("可以带{}号吗？", "要有{}号表格。"),
    ],
)
def test_each_question_is_in_a_chunk_with_its_own_answer_and_no_other(form, format, question, answer):
    pairs = [(question.format(number), answer.format(number)) for number in range(100, 130)]
    chunks = chunks_of("".join(form.format(q=q, a=a) for q, a in pairs), format)
    held = [[text for pair in pairs for text in pair if text in chunk.content] for chunk in chunks]
    assert held == list(map(list, pairs))


def test_a_long_answer_repeats_its_question():
    chunks = texts("Why is it late?\n\n" + "\n\n".join(sentences(30)) + "\n\nWho pays?\n\nWe do.")
    assert len(chunks) > 3 and all(each.startswith("Why is it late?\n") and "Rule" in each for each in chunks[:-1])
    assert chunks[-1] == "Who pays?\n\nWe do."


def test_a_question_inside_a_long_paragraph_is_never_a_chunks_last_words():
    paragraph = " ".join(
        f"{each} Is parcel {number} heavy? Only on day {number}." for number, each in enumerate(sentences(60))
    )
    chunks = texts(paragraph)
    assert len(chunks) > 5 and not any(each.endswith("?") for each in chunks)


def test_a_long_table_repeats_its_header_and_a_long_list_its_introduction():
    rows = [f"| City {number}     | {number} |" for number in range(200)]
    table = texts("| City | Limit |\n|------|------:|\n" + "\n".join(rows))
    assert len(table) > 3 and all(each.startswith("| City | Limit |\n") for each in table)
    assert sum(each.count("\n") - 1 for each in table) == len(rows)
    items = texts("We never pay for:\n\n" + "\n".join(f"- {each}" for each in sentences(40)))
    assert len(items) > 3 and all(each.startswith("We never pay for:\n") and each.endswith("leaves.") for each in items)


@pytest.mark.parametrize(("title", "format"), [("**{}**", "markdown"), ("{}", "text")])
def test_a_title_that_is_no_heading_stays_with_its_text(title, format):
    rules = {"Employees": sentences(20), "Contractors": ["No paid leave."], "Interns": sentences(20, 50)}
    chunks = texts("\n\n".join(line for name, lines in rules.items() for line in (title.format(name), *lines)), format)
    for chunk in chunks:
        [name] = [name for name in rules if name in chunk]
        assert set(filter(None, chunk.split("\n")[1:])) <= set(rules[name]) and "\n" in chunk


@pytest.mark.parametrize("between", [" ", "\n", "\n\n"])
def test_an_edit_changes_only_the_chunks_near_it(between):
    parts = sentences(400)
    before, changed = set(texts(between.join(parts))), []
    for place in range(0, 400, 20):
        after = texts(
            between.join([*parts[:place], "A new rule was added here, of about the same length.", *parts[place:]])
        )
        changed.append(len(set(after) - before))
    assert len(before) > 30 and max(changed) <= 4


@pytest.mark.parametrize(
    "document",
    [
        "x" * 5000,
        "字" * 5000,
        "word " * 3000,
        "Why? " * 2000,
        "Why?\n\n" * 1000,
        "Note:\n\n" * 1000,
        "```\n" + "print(1)\n\n" * 1000,
        "- " * 3000 + "deep",
        "| a |\n|---|\n| " + "wide " * 2000 + "|",
        "# " + "long " * 2000,
        "a" + " " * 5000 + "b",
    ],
    ids=lambda document: repr(document[:8]),
)
def test_no_shape_gives_a_large_chunk(document):
    assert all(0 < len(chunk.content.encode()) < 2000 for chunk in chunks_of(document, "markdown"))


def test_no_word_of_the_sites_pages_or_of_a_random_text_is_lost():
    pages = [path.read_text().partition("\n# ")[2] for path in sorted(ROOT.glob("docs/**/*.md"))]
    marks = [
        "\n",
        "\n\n",
        "\n# ",
        "\n- ",
        "\n> ",
        "\n```\n",
        "\n| ",
        "? ",
        ":",
        ". ",
        "\n===\n",
        "\n    ",
        "\nQ: ",
        " * ",
    ]
    choose = random.Random(1).choice
    pages += ["".join(f"w{number}{choose(marks + [' '] * 9)}" for number in range(400)) for _ in range(50)]
    for page in filter(None, pages):
        visible = re.sub(r"(?s:<!--.*?-->)|\{:? *#.*\}|\]\(.*?\)", "", page)
        for format in ("markdown", "text"):
            stored = " ".join(chunk.content for chunk in chunks_of(page, format))
            assert set(re.findall(r"[^\W_]+", visible)) <= set(re.findall(r"[^\W_]+", stored))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        str.rstrip,
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", "  \n"),
    ],
)
def test_line_endings_stray_spaces_and_a_byte_order_mark_change_nothing(saved):
    assert chunks_of(saved(HANDBOOK), "markdown") == chunks_of(HANDBOOK, "markdown")


@pytest.mark.parametrize(
    ("document", "named"),
    [("<!-- Later. -->\n\n---", "no text"), ("# a\n" * 10_001, "10,000 chunks")],
    ids=["empty", "many"],
)
def test_a_document_with_no_chunks_or_too_many_is_refused(document, named):
    with pytest.raises(Problem, match=named):
        chunks_of(document, "markdown")
