"""The pages of the patterns, and their catalogue."""

import re

import pytest

from docs.hooks.snippets import SNIPPETS
from tests.support.pages import parsed
from tests.support.processes import ROOT

PATTERNS = sorted(path.stem for path in (ROOT / "docs/patterns").glob("*.md") if path.stem != "index")


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_opens_with_its_example_and_two_things_to_try(name, site):
    article = parsed(site / "patterns" / name / "index.html").article
    form = ["implementation", "problem", "architecture", "flow", "when-to-use-it", "key-considerations"]
    assert [heading["id"] for heading in article.select("h2[id]")] == [*form, "run-it-on-your-machine"]
    [opening] = article.select_one("#implementation").find_previous_siblings("p")
    assert len(re.findall(r"\.(?:\s|$)", opening.text)) <= 2
    assert len(article.select("#implementation ~ .experiments:has(+ #problem) .experiment")) == 2
    assert article.select(".mermaid") and article.select(".output")


def test_the_catalogue_has_one_card_with_an_icon_of_its_own_for_each_pattern(site):
    catalogue = parsed(site / "patterns/index.html").article
    cards = {card.a["href"].rstrip("/"): card for card in catalogue.select(".cards li")}
    assert sorted(link["href"].rstrip("/") for link in catalogue.select(".cards a")) == PATTERNS
    assert len({str(card.svg) for card in cards.values() if card.svg}) == len(PATTERNS)
    for name, card in cards.items():
        is_scripted = "ScriptedModel" in (SNIPPETS / "patterns" / f"{name.replace('-', '_')}.py").read_text()
        assert ("Needs an LLM" in card.text) == is_scripted, name
