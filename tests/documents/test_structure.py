"""A value stays with what gives it its meaning: its key, its column, or the item that it is nested in."""

import pytest

from memorist.engine.documents.chunker import chunks_of
from tests.documents.test_chunking import placed, texts


@pytest.mark.parametrize(
    ("field", "read"),
    [
        *((fact, fact) for fact in ("weight: 20 kg", "order: PO-1187", "order: 45120", "id: HR-7", "draft: true")),
        ("layout: open plan", "layout: open plan"),
        ("note: 'It''s here'", "note: It's here"),
        (r'note: "Say \"hi\""', 'note: Say "hi"'),
        *((setting, "") for setting in ("weight: 20", "layout: 'page'", "draft: false", "hide: [toc, footer]")),
    ],
)
def test_front_matter_loses_only_a_sites_settings(field, read):
    assert texts(f"---\n{field}\n---\nText.") == [f"{read}\n\nText.".strip()]


def test_a_merged_cell_fills_each_place_that_it_covers():
    table = """<table>
    <tr><th rowspan="2">Team</th><th colspan=2>Days</th></tr>
    <tr><th>Paid</th><th>Unpaid</th></tr>
    <tr><td rowspan=2>Sales</td><td>1</td><td ROWSPAN='3'>a|b</td></tr>
    <tr><td>2</td></tr>
    <tr><td colspan=2>None</td></tr>
    <tr><th>Desk</th><td></td><td>4</td></tr></table>"""
    assert texts(table)[0].split("\n") == [
        "| Team | Days / Paid | Days / Unpaid",
        r"| Sales | 1 | a\|b",
        r"| Sales | 2 | a\|b",
        r"| None | None | a\|b",
        "| Desk |  | 4",
    ]


def test_merged_cells_cannot_make_a_document_much_larger():
    assert len("".join(texts("<table>" + "<tr><td colspan=999 rowspan=999>x</td></tr>" * 500 + "</table>"))) < 5000


@pytest.mark.parametrize(
    ("start", "row", "format"),
    [
        ("| | |\n|-|-|\n| City | Limit |\n", "| Town{0} | {0} |\n", "markdown"),
        ("| City | Limit |\n|-|-|\n| Oslo | 1 |\n\n", "| Town{0} | {0} |\n", "markdown"),
        (
            "<table><tr><th>City</th><th>Limit</th></tr>\n<tr><td>Oslo</td><td>\n\nNone\n\n</td></tr>\n",
            "<tr><td>Town{0}</td><td>{0}</td></tr>\n",
            "markdown",
        ),
        ("City,Limit\n", 'Town{0},"Ask ""Ann"", or\n\npay {0}"\n', "text"),
        ("Prices\nCity      Limit\n-------   -----\n", "Town{0}   {0}\n", "text"),
    ],
    ids=["empty header", "empty line", "paragraph in a cell", "empty line in a cell", "aligned"],
)
def test_each_chunk_of_an_untidy_table_has_the_names_of_its_columns(start, row, format):
    document = start + "".join(map(row.format, range(200))) + "</table>" * start.startswith("<table>")
    chunks = [text for text in texts(document, format) if "Town" in text]
    assert len(chunks) > 2 and all("City" in text and "Limit" in text for text in chunks)
    assert sum(text.count("Town") for text in chunks) == 200


def test_a_nested_item_is_whole_and_under_its_own_parents():
    rules = {
        (f"- {country}", f"  {number}. {staff}"): [f"     - rule {at} for {staff} in {country}" for at in range(40)]
        for country in ("Germany", "Spain")
        for number, staff in enumerate(("Employees", "Interns"), 1)
    }
    lines = dict.fromkeys((parents[0], line) for parents, own in rules.items() for line in (*parents, *own))
    found = {parents: [] for parents in rules}
    for text in texts("\n".join(line for _, line in lines)):
        country = staff = None
        for line in text.split("\n"):
            if line.startswith("-"):
                country, staff = line, None
            elif "rule" in line:
                found[country, staff].append(line)
            else:
                staff = line
    assert found == rules


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ('!!! note "Pay"\n\n    See [this](/a).\n\n    ```\n    [a](b)\n    ```', "See this.\n\n```\n[a](b)\n```"),
        ('=== "Mac"\n    One.\n\n    ??? tip\n\n        See [this][it].\n\n[it]: /a', "??? tip\n\nSee this."),
        ('<Tabs>\n  <Tab title="Mac">\n\n    See [this](/a).\n\n  </Tab>\n</Tabs>', "Mac\n\nSee this."),
        ("Run:\n\n    [a](b)", "Run:\n\n    [a](b)"),
        ("<Fields\n  rows={[\n    { name: 'Days' },\n  ]}\n/>", "<Fields rows={[ { name: 'Days' }, ]} />"),
        ("<Command text={`npm i`} dark />", "npm i"),
    ],
    ids=range(6),
)
def test_text_in_notes_tabs_and_components_is_read(written, read):
    assert texts(written)[-1].endswith(read)


@pytest.mark.parametrize(
    "hidden",
    [
        "<div>\n<!-- Old:\n\n# Gone\n\ngone -->\n</div>",
        '<svg width="9">\n<path d="M1 2"/>\n\n<text>gone</text>\n</svg>',
        "<div><style>\na {}\n\nb {}\n</style></div>",
        '<img src="data:image/svg+xml,' + "%3Cpath d='M1 2'/%3E" * 900 + '">',
        "<img src='data:image/svg+xml;charset=utf-8," + "%3Cpath%2F%3E" * 900 + "'>",
    ],
    ids=range(5),
)
def test_what_a_browser_hides_is_left_out_whatever_its_length(hidden):
    assert placed(f"Before.\n\n{hidden}\n\nAfter.", "markdown") == [((), "Before.\n\nAfter.")]


def test_a_rule_under_a_paragraph_of_plain_text_makes_no_heading():
    document = "======\nLeave\n======\nAsk Ann\nor Bo.\n------\nMore."
    assert placed(document, "text") == [(("Leave",), "Ask Ann\nor Bo.\n\nMore.")]


def test_braces_in_a_heading_are_an_anchor_only_if_they_hold_one():
    assert chunks_of("# Gates {#1, #2}", "markdown")[0].section == ("Gates {#1, #2}",)
