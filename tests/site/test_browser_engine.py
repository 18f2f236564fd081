"""The engine behind the Run buttons: how it loads, and what it does in each kind of browser."""

import json
import re
from textwrap import indent

import numpy as np
from downloads import npm_files
from playwright.sync_api import expect

from memorist.providers.minilm import load_minilm
from tests.support.browsers import PHONE, output_of_run, press, visiting
from tests.support.examples import SEARCH, edit


def test_each_run_has_a_fresh_database_and_the_embedder(panel):
    assert [output_of_run(edit(panel, SEARCH)) for _ in range(2)] == ["1 1\n"] * 2


def test_the_worker_lives_on_across_pages(reader, host, panel):
    output_of_run(edit(panel, "import sys; sys.mark = 'alive'"))
    reader.locator(".md-tabs").get_by_text("Concepts").click()
    expect(reader).to_have_url(f"{host.url}/concepts/")
    expect(panel).to_have_count(0)
    reader.go_back()
    expect(panel).to_be_visible()
    assert output_of_run(edit(panel, "import sys; print(sys.mark)")) == "alive\n"


def test_a_loop_can_be_stopped_and_nothing_is_downloaded_again(host, panel):
    press(edit(panel, "while True: print('again')"), "Run")
    expect(panel.get_by_role("log")).to_contain_text("too much output")
    press(panel, "Stop")
    expect(panel.get_by_role("status")).to_have_text("Stopped.")
    host.asked.clear()
    assert output_of_run(edit(panel, SEARCH)) == "1 1\n"
    assert [path for path in host.asked if "assets/engine/" in path] == ["assets/engine/manifest.json"]


def test_nothing_heavy_loads_before_a_click_and_a_failed_download_can_be_tried_again(browser, host):
    host.asked.clear()
    with visiting(browser, host.url, "running/", PHONE, may_log_errors=True) as page:
        page.wait_for_load_state("networkidle")
        assert [path for path in host.asked if re.search("assets/(engine|vendor|run)/", path)] == []
        panel, held = page.locator(".run-panel"), []
        page.context.route("**/*libraries.zip*", lambda route: held.append(route))
        press(panel, "Run")
        expect(panel.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d"))
        held[0].abort()
        expect(panel.get_by_role("status")).to_contain_text("The download failed")
        page.context.unroute("**/*libraries.zip*")
        assert output_of_run(panel) == "I teach chemistry.\n"
        assert not any("codemirror" in path for path in host.asked)


def test_the_engine_starts_when_a_reader_reaches_for_run_and_by_itself_on_a_later_visit(browser, host):
    with visiting(browser, host.url, "running/") as page:
        with page.expect_worker():
            page.get_by_role("button", name="Run", exact=True).hover()
        assert output_of_run(page.locator(".run-panel")) == "I teach chemistry.\n"
        page.mouse.move(0, 0)
        with page.expect_worker():
            page.reload()


def test_the_model_loads_only_for_new_text_and_gives_the_servers_vectors_without_jspi(browser, host, site):
    host.asked.clear()
    worker = "delete WebAssembly.Suspending; delete WebAssembly.promising;"
    worker += (site / "assets/run/worker.js").read_text()
    with visiting(browser, host.url, "running/") as page:
        page.context.route("**/run/worker.js", lambda route: route.fulfill(body=worker, content_type="text/javascript"))
        panel = page.locator(".run-panel")
        assert output_of_run(panel) == "I teach chemistry.\n"
        assert not any("onnx" in path for path in host.asked)
        # The run is repeated once the model has loaded, even if the code catches everything.
        code = f"print('Once')\ntry:\n{indent(SEARCH, '    ')}except BaseException:\n    print('Caught')"
        assert output_of_run(edit(panel, code)) == "Once\n1 1\n"
        assert any("onnx" in path for path in host.asked)
        text = "Zoë keeps bees on a roof in Kraków."
        code = (
            f"from memorist.server.settings import load_minilm\nprint(load_minilm().embed([{text!r}])[0][0].tolist())"
        )
        in_browser = np.array(json.loads(output_of_run(edit(panel, code))))
    assert in_browser @ load_minilm().embed([text])[0][0] > 0.99


def test_a_task_that_one_run_leaves_behind_does_not_print_in_the_next(panel):
    code = """import asyncio
async def tick():
    while True:
        await asyncio.sleep(0.01)
        print("Tick")
async def main():
    asyncio.create_task(tick())
asyncio.run(main())"""
    assert output_of_run(edit(panel, code)) == ""
    code = "import asyncio; asyncio.run(asyncio.sleep(0.1)); print('Alone')"
    assert output_of_run(edit(panel, code)) == "Alone\n"


def test_an_async_traceback_prints_once(panel):
    output_of_run(edit(panel, "import asyncio\nasync def main(): 1 / 0\nasyncio.run(main())"))
    assert panel.text_content().count("ZeroDivisionError: division by zero") == 1


def test_time_zones_are_known_by_name(panel):
    code = """from datetime import datetime
from zoneinfo import ZoneInfo
print(datetime(2026, 7, 1, tzinfo=ZoneInfo("America/Los_Angeles")).isoformat())"""
    assert output_of_run(edit(panel, code)) == "2026-07-01T00:00:00-07:00\n"


def test_a_site_that_was_built_without_npm_runs_with_files_from_the_cdn(browser, host, site):
    manifest, pinned = json.loads((site / "assets/engine/manifest.json").read_text()), npm_files("engine")
    manifest["files"] |= {name: file.on_cdn() for name, file in pinned.items()}
    copies = {file.on_cdn()["src"]: file.fetch() for file in pinned.values()}
    with visiting(browser, host.url, "running/") as page:
        page.context.route("**/engine/manifest.json", lambda route: route.fulfill(json=manifest))
        page.context.route(
            lambda url: url in copies,
            lambda route: route.fulfill(path=copies[route.request.url], headers={"Access-Control-Allow-Origin": "*"}),
        )
        assert output_of_run(page.locator(".run-panel")) == "I teach chemistry.\n"
