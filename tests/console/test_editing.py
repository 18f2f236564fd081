"""Changing memories in the console, also while someone else does."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import press
from tests.support.console import card_of, edit, follow_link
from tests.support.helpers import contents, put, topic


@pytest.fixture
def user(request):
    return request.node.name.replace("[", "-").strip("]")


def test_add_filter_pin_archive_restore_and_delete(signed_in, staged, user):
    put(staged.client, "I sail.", user_id=user)
    with signed_in(f"#/memories?user={user}") as page:
        press(page, "Add a memory")
        page.get_by_label("Text").fill("I keep bees.")
        page.get_by_label("Tags").fill("hobby\nout, doors\n")
        press(page.get_by_role("dialog"), "Add")
        press(card_of(page, "I keep bees."), "Pin")
        expect(card_of(page, "I keep bees.").get_by_role("button", name="Unpin")).to_be_focused()
        page.get_by_label("Show").select_option("Pinned")
        expect(page.locator("li.card")).to_have_count(1)
        page.go_back()
        expect(page.locator("li.card")).to_have_count(2)
        page.get_by_label("Search").fill("insects and honey")
        page.keyboard.press("Enter")
        expect(page.get_by_text("The closest 2 of 2 memories")).to_be_visible()
        expect(page.locator("li.card").first).to_contain_text("#out, doors")

        follow_link(page, "Version 2")
        expect(page.locator(".version")).to_have_count(2)
        press(page, "Edit")
        page.get_by_label("Archived").check()
        edit(page, "I keep wasps.")
        expect(page.locator(".version").first).to_contain_text("Archived.")
        press(page, "Restore version 1")
        expect(page.get_by_role("dialog")).to_contain_text("Unpinned.")
        press(page.get_by_role("dialog"), "Restore")
        expect(page.locator(".version").first).to_contain_text("Version 4")
        restored = next(staged.client.memories.iterate(user_id=user))
        assert (restored.content, restored.pinned, restored.tags, restored.author) == (
            "I keep bees.",
            False,
            ["hobby", "out, doors"],
            "Sam",
        )

        press(page, "Delete")
        press(page.get_by_role("dialog"), "Delete")
        expect(card_of(page, "I sail.")).to_be_visible()
    assert contents(staged.client.memories.iterate(user_id=user)) == ["I sail."]


@pytest.mark.parametrize(
    ("button", "verb", "in_the_end"),
    [("Edit", "Save", ["Mine."]), ("Delete", "Delete", []), ("Restore version 1", "Restore", ["First."])],
)
def test_a_conflict_is_shown_and_nothing_is_overwritten_until_it_is_acknowledged(
    signed_in, staged, user, button, verb, in_the_end
):
    memories, memory = staged.client.memories, put(staged.client, "First.", user_id=user)
    memories.update(memory.id, user_id=user, content="I live in Bern.")
    with signed_in(f"#/memory?user={user}&id={memory.id}") as page:
        press(page, button)
        dialog = page.get_by_role("dialog")
        if button == "Edit":
            dialog.get_by_label("Text").fill("Mine.")
        for city in ("Basel", "Chur"):  # Also while the first conflict is being read.
            memories.update(memory.id, user_id=user, content=f"I live in {city}.", author="Kim", tags=["theirs"])
            press(dialog, verb)
            expect(dialog.get_by_role("alert").locator(".diff ins")).to_have_text(city)
            expect(dialog.get_by_role("alert")).to_contain_text("By Kim")
            press(dialog, verb)
            assert contents(memories.iterate(user_id=user)) == [f"I live in {city}."]
            dialog.get_by_label("I have read version").check()
        press(dialog, verb)
        expect(dialog).to_be_hidden()
    assert contents(left := list(memories.iterate(user_id=user))) == in_the_end
    assert button != "Edit" or left[0].tags == ["theirs"]


def test_a_pin_of_a_changed_memory_shows_the_change_instead(signed_in, staged, user):
    memory = put(staged.client, "First.", user_id=user)
    with signed_in(f"#/memories?user={user}") as page:
        expect(card_of(page, "First.")).to_be_visible()
        staged.client.memories.update(memory.id, user_id=user, content="Second.")
        press(page, "Pin")
        expect(page.locator(".notice.bad")).to_contain_text("has changed since you loaded it")
        expect(card_of(page, "Second.")).not_to_contain_text("Pinned")


def test_adding_to_a_bounded_topic_with_a_property_does_not_replace_its_memory(signed_in, staged, user):
    staged.client.groups.put("profiles", topics=[topic("Profile", by=["shop"], bounded=True)])
    put(staged.client, "The profile.", user_id=user, group="profiles", properties={"shop": "north"})
    with signed_in(f"#/memories?user={user}&group=profiles") as page:
        press(page, "Add a memory")
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("Text").fill("Another.")
        dialog.get_by_label("shop").fill("north")
        press(dialog, "Add")
        expect(dialog.get_by_role("alert")).to_contain_text("holds only one memory")
        dialog.get_by_label("shop").fill("south")
        press(dialog, "Add")
        expect(card_of(page, "Another.")).to_contain_text("shop: south")
        expect(card_of(page, "The profile.")).to_be_visible()


def test_a_lost_response_keeps_the_form_and_sending_it_again_writes_once(signed_in, staged, user):
    with signed_in(f"#/memories?user={user}") as page:
        page.route("**/v1/memories/put", lambda route: (route.fetch(), route.abort()), times=1)
        press(page, "Add a memory")
        dialog = page.get_by_role("dialog")
        dialog.get_by_label("Text").fill("Once.")
        press(dialog, "Add")
        expect(dialog.get_by_role("alert")).to_contain_text("The server did not answer")
        press(dialog, "Add")
        expect(card_of(page, "Once.")).to_have_count(1)


def test_a_memory_is_found_and_edited_by_keyboard_alone(signed_in, staged):
    put(staged.client, "I row.", user_id="keyboard")

    def tab_to(locator):
        locator.wait_for()
        for _ in range(40):
            page.keyboard.press("Tab")
            if locator.evaluate("control => control === document.activeElement"):
                return
        pytest.fail(f"{locator} cannot be reached")

    with signed_in() as page:
        tab_to(page.get_by_label("Search by id"))
        page.keyboard.type("keyb")
        expect(page.locator("tbody tr")).to_have_count(1)
        for control in (page.get_by_role("link", name="keyboard"), page.get_by_role("button", name="Edit")):
            tab_to(control)
            page.keyboard.press("Enter")
        page.keyboard.press("Control+a")
        page.keyboard.type("I swim.")
        tab_to(page.get_by_role("button", name="Save"))
        page.keyboard.press("Enter")
        expect(card_of(page, "I swim.").get_by_role("button", name="Edit")).to_be_focused()


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("I live in Bern.", "I live in Basel.", ["Bern", "Basel"]),
        ("a b c d e", "x y c d z", ["a b", "x y", "e", "z"]),
        ("我住在北京。", "我住在南京。", ["北", "南"]),
        ("Same 😀", "Same 😁", ["😀", "😁"]),
        ("", "New", ["New"]),
        ("a " * 3000 + "b", "c " * 3000 + "b", ["a " * 2999 + "a", "c " * 2999 + "c"]),
    ],
    ids=["word", "phrases", "Chinese", "emoji", "empty", "long"],
)
def test_a_difference_names_what_changed_and_loses_nothing(browser, staged, before, after, changed):
    page = browser.new_page()
    page.goto(f"{staged.url}/console/")
    pieces = page.evaluate("texts => import('./app/diff.js').then(diff => diff.differences(...texts))", [before, after])
    page.close()
    assert [each["text"] for each in pieces if each["kind"] != "same"] == changed
    for whole, left_out in ((before, "added"), (after, "removed")):
        assert "".join(each["text"] for each in pieces if each["kind"] != left_out) == whole


def test_the_reader_keeps_their_place_in_a_list_after_a_change(signed_in, staged, user):
    staged.client.memories.put([{"content": f"Fact {number}."} for number in range(20)], user_id=user)
    with signed_in(f"#/memories?user={user}") as page:
        page.route("**/v1/memories/list", lambda route: (page.wait_for_timeout(300), route.continue_()))
        card_of(page, "Fact 2.").scroll_into_view_if_needed()
        place = page.evaluate("scrollY")
        press(card_of(page, "Fact 2."), "Pin")
        expect(card_of(page, "Fact 2.").get_by_role("button", name="Unpin")).to_be_focused()
        assert page.evaluate("scrollY") == place > 0
