"""A comparison of a history with the log may end long after its turn has gone on without it."""

import threading

import httpx

from memorist import Memorist
from memorist.integrations.core.access import MemoryAccess
from memorist.integrations.core.chat import Chat
from tests.support.helpers import contents, said


class HeldReplays(httpx.HTTPTransport):
    def __init__(self):
        super().__init__()
        self.released = threading.Event()

    def handle_request(self, request):
        if request.url.path.endswith("/replay"):
            assert self.released.wait(30)
        return super().handle_request(request)


def test_it_removes_no_turn_that_another_process_has_saved_meanwhile(live):
    def answer(text):
        return {"role": "assistant", "content": text}

    transport, first = HeldReplays(), [said("Hello"), answer("Hi!")]
    with Memorist(live.url) as client, Memorist(live.url, transport=transport) as slow:
        prompt, stalled = (
            Chat(MemoryAccess(each, timeout=timeout), "test", "late-ann", "chat", is_async=False)
            for each, timeout in ((client, 30), (slow, 0.01))
        )
        prompt.save(first).result()
        stalled.catch_up([*first, said("I keep bees.")])
        stalled.recall("I keep bees.", 2).result()
        prompt.save([said("I sail."), answer("Nice.")]).result()
        transport.released.set()
        stalled.save([said("I keep bees."), answer("Good.")], must_succeed=True).result()
        logged = contents(client.conversations.messages("chat", user_id="late-ann"))
    assert logged == ["Hello", "Hi!", "I sail.", "Nice.", "I keep bees.", "Good."]
