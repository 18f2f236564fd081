"""The Run buttons in Firefox, with JSPI turned off, as it is in older browsers."""

import pytest

from docs.hooks import snippets
from tests.support.browsers import PAGES, follow
from tests.support.examples import runnable_on
from tests.support.firefox import firefox
from tests.support.processes import IS_FULL

RUN_EACH = """async () => {
    const results = [];
    for (const panel of document.querySelectorAll(".run-panel")) {
        if (!panel.checkVisibility()) continue;
        panel.querySelector("[data-action=run]").click();
        while (!["done", "failed"].includes(panel.dataset.state)) await new Promise(done => setTimeout(done, 50));
        results.push([panel.dataset.state, panel.querySelector("[role=log]").textContent]);
    }
    return results;
}"""
NEW_TEXT = """async code => {
    const { engine } = await site.load("engine");
    let output = "";
    await engine.call("run", [code], new AbortController().signal, (stream, text) => output += text);
    return output;
}"""
SAMPLE = ("", "running/", "patterns/user-preferences/", "patterns/cross-session-recall/", "patterns/changing-facts/")


@pytest.fixture(scope="module")
def tab(host, tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox"), {"javascript.options.wasm_js_promise_integration": False}) as tab:
        tab.goto(f"{host.url}/concepts/")
        assert tab.evaluate("() => 'Suspending' in WebAssembly") is False
        yield tab


@pytest.mark.parametrize("path", [path for path, source in PAGES.items() if runnable_on(source)] if IS_FULL else SAMPLE)
def test_an_unedited_example_prints_what_the_page_shows(tab, host, path):
    follow(tab, f"{host.url}/{path}")
    shown = [["done", snippets.shown_output(code)] for code in runnable_on(PAGES[path])]
    results = [[state, output.splitlines()] for state, output in tab.evaluate(RUN_EACH)]
    assert results and [result for result in results if result not in shown] == []


def test_new_text_is_found_by_meaning(tab):
    code = """from memorist import Memorist
client = Memorist()
client.memories.put([{"content": "I row on Sundays."}, {"content": "I keep two hives of bees."}], user_id="ann")
print(client.memories.search("honey", user_id="ann")[0].content)"""
    assert tab.evaluate(NEW_TEXT, code) == "I keep two hives of bees.\n"
