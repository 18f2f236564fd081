import httpx
import pytest

from tests.support.processes import running


def test_serve_prints_the_address_and_serves_the_console_under_a_strict_policy(live):
    assert f"Console: {live.url}/console/\n" in live.output
    page = httpx.get(f"{live.url}/console", follow_redirects=True)
    assert (page.url.path, page.headers["content-type"]) == ("/console/", "text/html; charset=utf-8")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize("path", ["missing.js", "%2e%2e/__init__.py", "..%2fv1/groups", "/etc/passwd", "app"])
def test_only_the_consoles_own_files_are_served(live, path):
    assert httpx.get(f"{live.url}/console/{path}").status_code == 404


def test_without_keys_the_console_is_local_like_the_api(live):
    assert httpx.get(f"{live.url}/console/", headers={"Host": "example.com"}).json()["code"] == "local-only"


def test_a_setting_turns_the_console_off():
    with running("serve", "--db", ":memory:", env={"MEMORIST_CONSOLE": "false", "MEMORIST_EMBEDDER": "none"}) as server:
        statuses = [
            httpx.get(server.url + path).status_code for path in ("/console/", "/console/main.js", "/v1/groups")
        ]
        assert statuses == [404, 404, 200] and "Console" not in server.output
