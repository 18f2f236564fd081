"""The snippets that load an agent framework or a large model print what their pages show."""

import re

import pytest
from langchain_openai import ChatOpenAI

from tests.support.processes import ROOT
from tests.support.snippets import (
    ALL,
    HEAVY,
    name,
)

OPENAI_MODEL = re.compile(r"\b(?:gpt-|o\d-|text-embedding-)[\w.-]*\w")


@pytest.mark.parametrize("path", HEAVY, ids=name)
def test_shown_output_against_the_mock(path, check_against_the_mock):
    check_against_the_mock(path)


def test_no_example_names_a_deprecated_openai_model():
    files = [
        *ALL,
        *(ROOT / "docs").rglob("*.md"),
        *(ROOT / "docs").rglob("*.ipynb"),
        *(ROOT / "src").rglob("*.py"),
        ROOT / "README.md",
    ]
    named = {(model, path.name) for path in files for model in OPENAI_MODEL.findall(path.read_text())}
    profiles = {model: ChatOpenAI(model=model, api_key="unused").profile or {} for model in dict(named)}
    assert any(profiles.values()), "langchain_openai knows none of these models"
    assert [(model, file) for model, file in named if profiles[model].get("status") == "deprecated"] == []
