"""Replies for a scripted language model, and runs that use them."""

from memorist import Filter
from memorist.pipeline.queue.attempt import BACK_OFF_SECONDS
from tests.support.helpers import contents


def facts(*texts, topic="UserKnowledge", messages=(1,), event_time=None, **labels):
    fields = {"topic": topic, "messages": list(messages), "event_time": event_time, **labels}
    return {"memories": [{"content": text, **fields} for text in texts]}


def decided(*decisions):
    """Each is an action, and optionally a target, for the next fact."""
    return {
        "decisions": [
            {"fact": f"f{number}", "action": action, "target": next(iter(target), None)}
            for number, (action, *target) in enumerate(decisions, 1)
        ]
    }


def add(rig, given="Something was said.", **scope):
    """Add, and work through every retry."""
    receipt = rig.client.memories.add(given, **{"user_id": "ann"} | scope)
    for seconds in (0, *BACK_OFF_SECONDS):
        rig.work(after_seconds=seconds)
    return rig.client.runs.get(receipt.run_id)


def current(rig):
    return stored(rig, where=Filter(superseded=False))


def stored(rig, **scope):
    return contents(rig.client.memories.iterate(**{"user_id": "ann"} | scope))[::-1]
