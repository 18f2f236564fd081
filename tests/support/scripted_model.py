"""An OpenAI-compatible model server on loopback. Its answers depend on the prompt, so a snippet has to earn them."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def answer(messages):
    if "cook" not in messages[-1]["content"]:
        return "Noted!"
    return "Try a mushroom risotto." if "vegetarian" in json.dumps(messages) else "How about a steak?"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text, head = answer(request["messages"]), {"id": "scripted", "created": 0, "model": request["model"]}
        if request.get("stream"):
            chunks = [
                {**head, "choices": [{"index": 0, "delta": {"content": word}}]} for word in re.findall(r"\S+ ?", text)
            ]
            body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
        else:
            message = {"role": "assistant", "content": text, "refusal": None, "annotations": []}
            body = json.dumps({**head, "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model():
    """Yields the environment that points OpenAI's client at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1", "OPENAI_API_KEY": "unused"}
        server.shutdown()
