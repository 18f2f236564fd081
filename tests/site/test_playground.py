"""The playground, on a static host."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support import console
from tests.support.browsers import PHONE, follow, press, serious_findings, visiting
from tests.support.console import card_of


def say(page, text):
    """Send a message, and return the report on it, by its labels."""
    reports = page.locator(".playground-report")
    count = reports.count()
    page.get_by_label("Your message", exact=True).fill(text)
    page.keyboard.press("Enter")
    expect(reports).to_have_count(count + 1, timeout=120_000)
    rows = reports.last.locator("> div").all()
    return {row.locator("dt").inner_text(): row.locator("dd").all_inner_texts() for row in rows}


@pytest.fixture(scope="module")
def visitor(browser, host):
    with visiting(browser, host.url, "") as page:
        page.get_by_role("link", name="Try the playground").click()
        page.get_by_label("Your message", exact=True).wait_for()
        assert not [each for each in host.asked if each.startswith("assets/engine/")]
        yield page


@pytest.fixture
def page(visitor):
    yield visitor
    press(visitor, "Clear all data")
    expect(visitor.get_by_text("The console appears here")).to_be_visible()


def test_memories_form_and_are_recalled_in_a_new_conversation(page, host):
    frame = page.frame_locator(".playground iframe")
    report = say(page, "Hi! I keep bees on my roof. How are you?")
    assert (report["Remembered"], report["Dropped"]) == (["I keep bees on my roof. Profile"], ["Hi!", "How are you?"])
    expect(card_of(frame, "I keep bees on my roof.")).to_be_visible()
    report = say(page, "I live in <b>Graz</b>. My wifi password is Tr0ub4dor&3.")
    assert report["Masked"][0].startswith("The password") and "Tr0ub4dor" not in str(report)
    expect(card_of(frame, "I live in <b>Graz</b>.")).to_be_visible()
    assert say(page, "I keep bees on my roof.")["Known already"] == ["I keep bees on my roof."]

    press(page, "New conversation")
    report = say(page, "Which insects do I have?")
    assert "I keep bees on my roof." in report["Recalled"][0] and "Remembered" not in report
    press(page.locator(".playground-report").last, "See why")
    expect(frame.locator(".prompt")).to_have_text(report["Recalled"][0])

    follow(page, f"{host.url}/faq/")
    follow(page, f"{host.url}/playground/")
    expect(page.locator(".playground-report")).to_have_count(4)
    expect(frame.locator(".prompt")).to_contain_text("bees")


def test_a_change_and_a_request_to_forget_are_reported_and_undone(page):
    frame, last = page.frame_locator(".playground iframe"), page.locator(".playground-report").last
    assert say(page, "Always answer in Dutch.")["Remembered"] == ["Always answer in Dutch. Instruction"]
    say(page, "I live in Leeds.")
    assert say(page, "I moved to Bristol.")["Superseded"] == ["I live in Leeds. Still true"]
    expect(card_of(frame, "I live in Leeds.")).to_contain_text("Superseded by")
    press(last, "Still true")
    expect(card_of(frame, "I live in Leeds.")).not_to_contain_text("Superseded by")

    say(page, "I keep bees.")
    report = say(page, "Forget that.")
    assert report["Forgotten"] == ["I keep bees.", "Forget that.", "Undo"] and "Dropped" not in report
    expect(card_of(frame, "I keep bees.")).to_have_count(0)
    console.open_tab(frame, "Forgotten")
    expect(card_of(frame, "Forget that.")).to_contain_text("I keep bees.")
    press(last, "Undo")
    expect(last).to_contain_text("Undone.")
    expect(frame.locator(".tabs [aria-current]")).to_have_text("Memories")
    console.open_tab(frame, "Profile")
    expect(frame.locator(".prompt")).to_contain_text("I keep bees.")


def test_the_consoles_jobs_work_on_the_sample_user(page):
    press(page, "Load a sample user")
    frame = page.frame_locator(".playground iframe")
    expect(page.get_by_role("button", name="Back to your own user")).to_be_visible(timeout=120_000)
    console.open_user(frame, "noor")
    wrong, right = "I love swimming outdoors, I'm not fussy", "I love swimming in lochs."
    console.follow_link(card_of(frame, wrong), "Source message")
    expect(frame.locator(".mem-message[aria-current]")).to_contain_text("is the sea warm enough?")
    page.evaluate("history.back()")
    press(card_of(frame, wrong), "Edit")
    console.edit(frame, right, reason="She told us so.")
    expect(card_of(frame, right)).to_be_visible()
    recalled = say(page, "Where should I go swimming?")["Recalled"][0]
    assert right in recalled and wrong not in recalled and "24-hour clock" in recalled
    assert "walnuts" in say(page, "What should I cook tonight?")["Recalled"][0]
    assert right in str(console.export_the_user(page, frame))
    assert console.erase_the_user(page, frame, "noor")["counts"]["conversations"] == 27
    assert "walnuts" not in str(say(page, "Any ideas for dinner?"))


CHANGE_SAVE = """async change => {
    const saves = await site.load("../playground/saves");
    const save = await saves.read();
    const database = { ...save.database, ...change.database };
    const changed = { ...save, ...change, database, revision: `other-${Math.random()}` };
    await saves.write(changed, save.revision);
    return save;
}"""
REFUSE_OWN_SAVES = """() => {
    put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (save, key) {
        if (!save.revision.startsWith("other-")) throw Error();
        return put.call(this, save, key);
    };
}"""


def test_data_lasts_over_a_reload_a_second_tab_and_the_sample_user(page, host):
    frame = page.frame_locator(".playground iframe")
    say(page, "I live in Leeds.")
    say(page, "I moved to Bristol.")
    press(page, "Load a sample user")
    expect(page.get_by_role("button", name="Back to your own user")).to_be_visible(timeout=120_000)

    other = page.context.new_page()
    other.goto(f"{host.url}/playground/")
    expect(other.locator(".playground-message")).to_have_text(["I live in Leeds.", "I moved to Bristol."])
    press(other, "Back to your own user")
    press(other, "Still true")
    expect(other.get_by_text("Undone.")).to_be_visible(timeout=120_000)
    say(other, "I keep bees.")
    other.close()

    # This tab has seen none of that.
    page.get_by_label("Your message", exact=True).fill("I play the oboe.")
    press(page, "Send")
    expect(page.locator(".playground-report")).to_have_count(4)
    page.reload()
    expect(page.locator(".playground-report")).to_have_count(4)
    expect(page.get_by_text("Undone.")).to_be_visible()
    for text in ("I live in Leeds.", "I keep bees.", "I play the oboe."):
        expect(card_of(frame, text)).to_be_visible(timeout=120_000)
    expect(card_of(frame, "I live in Leeds.")).not_to_contain_text("Superseded by")
    press(page, "Clear all data")
    expect(page.locator(".playground-report")).to_have_count(0)
    assert page.evaluate("site.load('../playground/saves').then(saves => saves.read())") is None


def test_data_comes_back_after_an_example_has_stopped_the_engine(page):
    say(page, "I keep bees.")
    page.evaluate(
        """async () => {
            const [{ engine }, job] = [await site.load("engine"), new AbortController()];
            await engine.call("run", ["while True: print(1)"], job.signal, () => job.abort()).catch(() => {});
        }"""
    )
    assert say(page, "I keep bees.")["Known already"] == ["I keep bees."]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"database": {"format": "0001"}}, "another version of Memorist"),
        ({"database": {"checksum": 0}}, "is damaged"),
        ({"chat": '{"entries": 3}'}, "is damaged"),
    ],
)
def test_a_save_that_cannot_be_opened_is_explained_and_kept_until_it_is_cleared(page, change, named):
    say(page, "I keep bees.")
    page.evaluate(CHANGE_SAVE, change)
    page.get_by_label("Your message", exact=True).fill("I row.")
    press(page, "Send")
    expect(page.locator(".playground-warning")).to_contain_text(named)
    expect(page.get_by_label("Your message", exact=True)).to_have_value("I row.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the database").click()
    with closing(sqlite3.connect(download.value.path())) as database:
        assert "I keep bees." in "".join(database.iterdump())
    kept = page.evaluate(CHANGE_SAVE, {})
    assert "I row." not in kept["chat"] and kept["database"].items() >= change.get("database", {}).items()


def test_a_change_that_is_not_saved_says_so_and_overwrites_nothing(page):
    warning = page.locator(".playground-warning")
    say(page, "I keep bees.")
    page.evaluate(REFUSE_OWN_SAVES)
    say(page, "I row on Sundays.")
    expect(warning).to_contain_text("cannot save your data")
    # The other tab saves first, since this one tries again at each request of its console.
    page.evaluate(CHANGE_SAVE, {})
    page.evaluate("() => { IDBObjectStore.prototype.put = put; }")
    assert say(page, "I row on Sundays.")["Known already"] == ["I row on Sundays."]
    expect(warning).to_contain_text("Another tab has changed the playground")
    assert "I row" not in page.evaluate(CHANGE_SAVE, {})["chat"]


@pytest.mark.parametrize("height", [600, PHONE["height"]])
def test_the_text_box_starts_on_a_phones_screen(browser, host, height):
    with visiting(browser, host.url, "playground/", PHONE | {"height": height}) as page:
        expect(page.get_by_label("Your message", exact=True)).to_be_in_viewport(ratio=1)


def test_it_follows_the_theme_passes_axe_and_fits_a_phone(page):
    say(page, "I row on Sundays. My PIN is 4821.")
    frame = page.locator(".playground iframe").element_handle().content_frame()
    expect(card_of(frame, "I row on Sundays.")).to_be_visible()
    page.get_by_title("Switch to dark mode").click()
    expect(frame.locator("body")).to_have_css("background-color", "rgb(26, 22, 34)")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_findings(page) == serious_findings(frame) == []
