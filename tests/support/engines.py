"""An engine whose clock, embedder and worker a test controls."""

from datetime import UTC, datetime, timedelta

from memorist import Memorist
from memorist.engine import Engine, Options
from memorist.providers.minilm import load_minilm
from memorist.server.app import create_app
from memorist.server.inline import InlineTransport


class WatchedEmbedder:
    """The real embedder, which first calls `meanwhile` once: that is when other things can happen to a run."""

    def __init__(self):
        self.name = load_minilm().name
        self.timeout = 0
        self.meanwhile = None

    def embed(self, texts):
        action, self.meanwhile = self.meanwhile, None
        if action:
            action()
        return load_minilm().embed(texts)


class Rig:
    def __init__(self, path, *, embeds=True, model=None, **options):
        self.path = path
        self.now = datetime(2026, 3, 1, tzinfo=UTC)
        self.embedder = WatchedEmbedder() if embeds else None
        self.engine = Engine(path, self.embedder, model, lambda: self.now, Options(**options))
        self.client = Memorist(transport=InlineTransport(create_app(self.engine, None)), max_retries=0)

    def work(self, *, after_seconds=0):
        self.now += timedelta(seconds=after_seconds)
        self.engine.worker.do_due()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.engine.close()
