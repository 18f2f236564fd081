"""The server that the notebooks run against."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch


@contextmanager
def temporary_server() -> Iterator[str]:
    """Serve an empty in-memory database on a free port, and point `MEMORIST_URL` at it. Yields the address."""
    import uvicorn

    from memorist.server import lifecycle
    from memorist.server.access import Access
    from memorist.server.app import create_app
    from memorist.server.background import WorkerThreads
    from memorist.server.settings import Settings

    with ExitStack() as running:
        listener = running.enter_context(lifecycle.listen("127.0.0.1", 0, has_key=False))
        engine = Settings.read(db=":memory:").for_the_handbook().open_engine()
        running.callback(WorkerThreads(engine).stop)
        app = create_app(engine, Access(None))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        url = lifecycle.url_of(listener)
        running.enter_context(patch.dict(os.environ, MEMORIST_URL=url))
        yield url
