"""What a person does in the console. `view` is its page, or its frame in the playground."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browsers import press

WRONG, RIGHT, QUESTION = "I am vegan.", "My sister Ines is vegan.", "What should I cook tonight?"


def sign_in(view, key):
    view.get_by_label("API key").fill(key)
    press(view, "Sign in")


def follow_link(view, name):
    view.get_by_role("link", name=name, exact=True).click()


def open_tab(view, name):
    follow_link(view.get_by_role("navigation", name="This user"), name)
    expect(view.locator(".tabs [aria-current]")).to_have_text(name)


def open_user(view, user_id):
    follow_link(view.get_by_role("navigation", name="Sections"), "Users")
    view.get_by_label("Search by id").fill(user_id)
    expect(view.locator("tbody tr")).to_have_count(1)
    follow_link(view, user_id)
    expect(view.get_by_role("heading", level=1)).to_have_text(user_id)


def card_of(view, text):
    return view.locator("li.card").filter(has=view.get_by_text(text, exact=True))


def recall(view, question):
    """Test recall for the open user, and return the element with the model's text."""
    open_tab(view, "Test recall")
    view.get_by_label("Question").fill(question)
    press(view, "Recall")
    return view.locator(".prompt")


def edit(view, text, author="Sam", reason="She was filling in a form for her sister."):
    """Fill in the open edit dialog, and save."""
    dialog = view.get_by_role("dialog")
    for label, value in (("Text", text), ("Your name", author), ("Reason", reason)):
        dialog.get_by_label(label).fill(value)
    press(dialog, "Save")


def downloaded(page, view, button):
    with page.expect_download() as download:
        press(view, button)
    return Path(download.value.path()).read_bytes()


def trace_the_wrong_memory(view):
    expect(recall(view, QUESTION)).to_contain_text(WRONG)
    follow_link(card_of(view, WRONG), "Memory")
    follow_link(view.locator("section", has_text="Where it came from"), "Source message")
    marked = view.locator(".mem-message[aria-current]")
    expect(marked).to_contain_text(WRONG)
    expect(view.locator(".transcript")).to_contain_text("answering as her")
    return marked


def correct_the_wrong_memory(view):
    open_tab(view, "Memories")
    press(card_of(view, WRONG), "Edit")
    edit(view, RIGHT)
    follow_link(card_of(view, RIGHT), "Version 2")
    expect(view.locator(".version del")).to_have_text("I am")
    expect(view.locator(".version ins")).to_have_text("My sister Ines is")
    expect(view.locator(".version").first).to_contain_text("By Sam")
    prompt = recall(view, QUESTION)
    expect(prompt).to_contain_text("peanuts")
    expect(prompt).not_to_contain_text(WRONG)


def export_the_user(page, view):
    view.get_by_role("link", name="Export").click()
    records = [json.loads(line) for line in downloaded(page, view, "Download the data").splitlines()]
    assert (records[0]["type"], records[-1]["type"]) == ("memorist-export", "end")
    return records


def erase_the_user(page, view, user_id):
    """Erase from the open Export and erase tab, and return the downloaded receipt."""
    confirmation = view.get_by_label("Type the user's id")
    confirmation.fill(user_id.upper())
    press(view, "Erase this user")
    assert confirmation.evaluate("box => box.validationMessage") == "This is not the user's id."
    confirmation.fill(user_id)
    press(view, "Erase this user")
    expect(view.get_by_text("Nothing is stored under this user id.")).to_be_visible()
    return json.loads(downloaded(page, view, "Download the receipt"))
