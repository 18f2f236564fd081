"""Drives the worker from a thread, for the homes that have threads."""

import logging
import threading

from memorist.engine import Engine

# Runs from other processes, and the ends of leases and back-offs, come without a signal.
IDLE_SECONDS = 0.5

log = logging.getLogger("memorist")


class WorkerThread:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="memorist-worker", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Finish the run in hand and close the engine. Queued runs stay on disk for the next start."""
        self._stopping.set()
        self._engine.run_queued.set()
        self._thread.join()
        self._engine.close()

    def _work(self) -> None:
        while True:
            self._engine.run_queued.clear()
            if self._stopping.is_set():
                return
            try:
                if not self._engine.worker.do_next():
                    self._engine.run_queued.wait(IDLE_SECONDS)
            except Exception as error:
                # A full disk must not end the worker: the runs go on when it is mended.
                log.warning("The worker cannot reach its queue, and will try again. %s", error)
                self._stopping.wait(IDLE_SECONDS * 4)
