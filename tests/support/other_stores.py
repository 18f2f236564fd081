"""Stand-ins for the services that people move from, on loopback. They give only what those are known to give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


def engram_topic(name, *, user=True, by=None, bounded=False):
    scoping = {"user_scoped": user, "scope_properties": by}
    return {"topic_name": name, "description": f"About {name}.", "is_bounded": bounded, "scoping": scoping}


def engram_memory(number, content, topic, group, **scope):
    times = {"created_at": "2025-01-02T03:04:05Z", "updated_at": "2025-06-07T08:09:10Z"}
    return {
        "id": f"engram-{number}",
        "project_id": "p",
        "content": content,
        "topic": topic,
        "group": group,
        **times,
        **scope,
    }


def dakera_memory(number, content, agent_id, **fields):
    usual = {"memory_type": "episodic", "importance": 0.5, "tags": [], "metadata": None, "session_id": None}
    return (
        {"id": f"mem_{number:x}", "agent_id": agent_id, "content": content, "created_at": 1_700_000_000 + number}
        | usual
        | fields
    )


class OtherStores(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {"ENGRAM_URL": url, "ENGRAM_API_KEY": "eng_key", "DAKERA_URL": url}
        self.groups, self.engram, self.dakera = {}, [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/v1/groups":
            groups = self.server.groups.items()
            return self._reply(
                {"groups": [{"group_id": name, "name": name, "topics": topics} for name, topics in groups]}
            )
        query = parse_qs(url.query)
        own = [each for each in reversed(self.server.dakera) if url.path == f"/v1/agents/{each['agent_id']}/memories"]
        # A small page, so that a copy has to go on until one is empty.
        self._reply(own[int(query["offset"][0]) :][:2])

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        user_id = asked.get("user_id", "").lower()
        if user_id and not any(each.get("user_id") == user_id for each in self.server.engram):
            return self._reply({"detail": "No such user"}, 422)
        wanted = (asked["group"], *asked["topics"], user_id)
        found = [
            each for each in self.server.engram if (each["group"], each["topic"], each.get("user_id", "")) == wanted
        ]
        self._reply({"memories": found[: min(asked["limit"], 100)] or None, "total": len(found[:100])})

    def _reply(self, body, status=200):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
