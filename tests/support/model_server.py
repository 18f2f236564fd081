"""An OpenAI-compatible model server on loopback, for chat and embeddings, that answers as a test tells it to."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """A whole HTTP response."""

    status: int
    body: str = ""
    headers: tuple = ()


class ToolCall(NamedTuple):
    name: str
    arguments: dict


class ModelServer(ThreadingHTTPServer):
    """Each request takes the next of `script`, or else `otherwise`: text, JSON, Raw, ToolCall, or a function."""

    daemon_threads = True

    def __init__(self, otherwise=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.keys = [], [], []
        self.otherwise = otherwise or Raw(418, "The script has run out")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


def data_of(request):
    """What Memorist showed the model."""
    return json.loads(request["messages"][-1]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        answer = server.script.pop(0) if server.script else server.otherwise
        answer = answer(request) if callable(answer) else answer
        if not isinstance(answer, Raw):
            answer = _completion(request, answer if isinstance(answer, str | ToolCall) else json.dumps(answer))
        with suppress(ConnectionError):  # The client may have timed out.
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "application/json"} | dict(answer.headers)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body.encode())

    def log_message(self, *_):
        pass


def _completion(request, text):
    head = {"id": "scripted", "created": 0, "model": request["model"]}
    if request.get("stream"):
        chunks = [
            {**head, "choices": [{"index": 0, "delta": {"content": word}}]} for word in re.findall(r"\S+ ?", text)
        ]
        events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return Raw(200, f"{events}data: [DONE]\n\n", (("Content-Type", "text/event-stream"),))
    message = {"role": "assistant", "content": text, "refusal": None, "annotations": []}
    if isinstance(text, ToolCall):
        function = {"name": text.name, "arguments": json.dumps(text.arguments)}
        message |= {"content": None, "tool_calls": [{"id": "call", "type": "function", "function": function}]}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    return Raw(
        200,
        json.dumps(
            {**head, "choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}}
        ),
    )
