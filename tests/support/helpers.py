from datetime import UTC, datetime

from memorist import Scoping, Topic
from tests.support.postgres import all_rows

IN_POSTGRES = {}
"""The address that stands in for each file."""


def contents(found):
    return [each.content for each in found]


def remember(client, given, **scope):
    """Add, and wait until the run has completed."""
    run = client.runs.wait(client.memories.add(given, **scope).run_id)
    assert run.status == "completed", run.error
    return run


def put(client, content, *, user_id="ann", group=None, properties=None, **fields):
    return client.memories.put([{"content": content, **fields}], user_id=user_id, group=group, properties=properties)[0]


def said(content, **fields):
    return {"role": "user", "content": content, **fields}


def topic(name, description="Anything.", *, user=True, by=(), bounded=False):
    scoping = Scoping(user_scoped=user, scope_properties=list(by))
    return Topic(topic_name=name, description=description, scoping=scoping, is_bounded=bounded)


def file_bytes(database):
    """The database with its write-ahead log. Of PostgreSQL, whose files keep deleted rows for a while, all rows."""
    if database in IN_POSTGRES:
        return all_rows(IN_POSTGRES[database]).encode()
    return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


def counts(receipt):
    return {name: value for name, value in receipt if value}


def day(text):
    """A date or time in UTC, unless it has a zone."""
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def chat(rig, conversation_id, when, *texts, user_id="ann", remember=True, **scope):
    """Append the user's and the assistant's messages in turn, and let their run finish."""
    messages = [
        {"id": str(number), "role": ("user", "assistant")[number % 2], "content": text, "created_at": day(when)}
        for number, text in enumerate(texts)
    ]
    rig.client.conversations.append(conversation_id, messages, user_id=user_id, remember=remember, **scope)
    rig.work()


def recalled(rig, query, *, user_id="ann", **options):
    """The lines of a recall, without the first."""
    return rig.client.recall(query, user_id=user_id, **options).text.splitlines()[1:]


def learnt(client, server):
    """Return the texts of Ann's memories, once the mock server's runs have finished."""
    server.finish_runs()
    return sorted(contents(client.memories.iterate(user_id="ann")))
