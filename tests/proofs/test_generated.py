"""Generated requests against the specs, and generated histories against a simple model."""

from collections import defaultdict
from datetime import timedelta

import openapi_dakera
import openapi_document
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from schemathesis.checks import CHECKS, load_all_checks

from memorist import ConflictError
from memorist.handbook.demo import store_demo_data
from memorist.server.app import create_app
from tests.support.engines import Rig
from tests.support.helpers import contents, put, said

SEEDED = settings(deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
load_all_checks()
CONFORMANCE = CHECKS.get_by_names(
    ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
)


@pytest.mark.parametrize("prefix", ["", "/dakera"], ids=["memorist", "dakera"])
def test_no_request_gets_a_5xx_or_a_reply_outside_the_spec(prefix, location, size):
    schema = schemathesis.openapi.from_dict((openapi_dakera if prefix else openapi_document).document())
    statuses = []
    with Rig(location, embeds=False) as rig:
        store_demo_data(rig.engine)
        schema.app = create_app(rig.engine, None)
        for operation in (each.ok() for each in schema.get_all_operations()):
            for mode in schemathesis.GenerationMode if operation.body else [schemathesis.GenerationMode.POSITIVE]:

                @settings(SEEDED, max_examples=size(2, 50))
                @given(operation.as_strategy(generation_mode=mode))
                def check(case):
                    reply = case.call(base_url=f"http://127.0.0.1{prefix}")
                    case.validate_response(reply, checks=CONFORMANCE)
                    statuses.append(reply.status_code)

                check()
                rig.work()
    assert {200, 400} <= set(statuses)
    print(f"{len(statuses):,} requests, {sum(status < 300 for status in statuses):,} of them accepted")


USERS = st.sampled_from(["ann", "Ann", "bob"])
KEYS = st.sampled_from(["a", "b"])
WORDS = ["bees", "oboe", "ferry"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join)


def test_the_store_behaves_as_a_few_dicts_do(location, size):
    steps, retired = [], defaultdict(int)

    class Store(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.rig = Rig(location, embeds=False)
            self.versions, self.expiries, self.logs = defaultdict(dict), {}, defaultdict(list)

        def teardown(self):
            for user_id in {*self.versions, *self.logs}:
                self.erase(user_id)
            self.rig.engine.close()

        def remove(self, user_id, key):
            retired[user_id, key] += len(self.versions[user_id].pop(key))

        @rule(user_id=USERS, key=KEYS, text=TEXTS, expected=st.none() | st.integers(0, 2))
        def put(self, user_id, key, text, expected):
            known = self.versions[user_id].get(key, [])
            expected = expected and retired[user_id, key] + expected
            if expected not in (None, len(known) and retired[user_id, key] + len(known)):
                with pytest.raises(ConflictError):
                    put(self.rig.client, text, user_id=user_id, key=key, expected_version=expected)
                return
            put(self.rig.client, text, user_id=user_id, key=key, expected_version=expected)
            if known[-1:] != [text] or self.expiries.pop((user_id, key), None):
                self.versions[user_id][key] = [*known, text]
            self.expiries.pop((user_id, key), None)

        @rule(user_id=USERS, key=KEYS, action=st.sampled_from(["delete", "restore", "expire"]))
        def change(self, user_id, key, action):
            memories, known = self.rig.client.memories, self.versions[user_id].get(key)
            found = memories.lookup(key, user_id=user_id)
            assert bool(found) == bool(known)
            if found and action == "delete":
                memories.delete(found.id, user_id=user_id)
                self.remove(user_id, key)
                self.expiries.pop((user_id, key), None)
            elif found and action == "restore":
                memories.restore(found.id, retired[user_id, key] + 1, user_id=user_id)
                known += known[:1] if known[0] != known[-1] else []
            elif found and (user_id, key) not in self.expiries:
                self.expiries[user_id, key] = self.rig.now + timedelta(minutes=1)
                memories.update(found.id, user_id=user_id, expires_at=self.expiries[user_id, key])
                known.append(known[-1])

        @rule(user_id=USERS, text=TEXTS, times=st.integers(1, 2))
        def append(self, user_id, text, times):
            for _ in range(times):
                self.rig.client.conversations.append(
                    "chat", [said(text)], user_id=user_id, idempotency_key=str(len(steps))
                )
            self.logs[user_id].append(text)

        @rule(user_id=USERS)
        def erase(self, user_id):
            receipt = self.rig.client.erase(user_id=user_id)
            assert receipt.messages == len(self.logs.pop(user_id, []))
            for key in list(self.versions[user_id]):
                self.remove(user_id, key)
            self.expiries = {place: time for place, time in self.expiries.items() if place[0] != user_id}

        @rule(seconds=st.sampled_from([61, 600]))
        def wait(self, seconds):
            self.rig.work(after_seconds=seconds)
            while self.expiries:
                (user_id, key), _ = self.expiries.popitem()
                self.remove(user_id, key)

        @rule()
        def restart(self):
            self.rig.engine.close()
            now, self.rig = self.rig.now, Rig(location, embeds=False)
            self.rig.now = now

        @invariant()
        def reads_agree(self):
            client, word = self.rig.client, WORDS[len(steps) % len(WORDS)]
            steps.append(word)
            for user_id, by_key in self.versions.items():
                found = client.memories.iterate(user_id=user_id)
                assert {
                    each.key: contents(client.memories.history(each.id, user_id=user_id)) for each in found
                } == by_key
                hits = client.memories.search(word, user_id=user_id)
                assert {each.key for each in hits} == {key for key, texts in by_key.items() if word in texts[-1]}
            for user_id, texts in self.logs.items():
                assert contents(client.conversations.messages("chat", user_id=user_id)) == texts

    run_state_machine_as_test(
        Store, settings=settings(SEEDED, max_examples=size(4, 60), stateful_step_count=size(25, 50))
    )
    print(f"{len(steps):,} steps")
