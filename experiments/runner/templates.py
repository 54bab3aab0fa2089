"""The task that a pool runs for a job, here or on a cluster: hand it to a waiting template.

Starting Python and a solver's library takes up to a second, and a fork of a process that has done
so takes milliseconds. So templates outlive their tasks, and close after a while without work.
"""

import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from queenkit.backends.pools import POLL_SECONDS, Link
from queenkit.backends.pools.child import Child
from queenkit.experiments.runner.isolate import run_isolated
from queenkit.experiments.runner.job import Ending, Job, Outcome

IDLE_SECONDS = 30

_lock = threading.Lock()
_idle: list["_Template"] = []


@dataclass(frozen=True)
class Attempt:
    """Returns the job's outcome, or None if the pool stopped first."""

    job: Job

    def __call__(self, link: Link) -> Outcome | None:
        reply: Future[Outcome] = Future()
        with _lock:
            fitting = [each for each in _idle if each.engine == self.job.engine]
            template = fitting[-1] if fitting else _Template(self.job.engine)
            if fitting:
                _idle.remove(template)
            template.orders.put((self.job, reply))
        while not wait([reply], POLL_SECONDS).done:
            if link.stopped():
                template.close()
                return None
        return reply.result()


def close_templates() -> None:
    """End the waiting templates of this process."""
    with _lock:
        closing, _idle[:] = list(_idle), []
    for template in closing:
        template.close()


class _Template:
    """A child process for one engine, with a thread of its own: on Linux it dies with that."""

    def __init__(self, engine: str) -> None:
        self.engine, self.child = engine, Child()
        self.orders: SimpleQueue[tuple[Job, Future[Outcome]] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._serve, name="queenkit-template", daemon=True)
        self.closed = False
        self.thread.start()

    def close(self) -> None:
        with _lock:
            self.closed = True
            if self in _idle:
                _idle.remove(self)
        self.orders.put(None)
        self.child.kill()
        self.thread.join(1)

    def _serve(self) -> None:
        silent = Link(lambda message: None, lambda: False)
        while order := self._next_order():
            job, reply = order
            try:
                outcome = self.child.run(partial(run_isolated, job), silent)
            except Exception as error:  # it costs this run; the next gets a new template
                reply.set_result(Outcome(Ending.FAILED, str(error) or type(error).__name__))
                break
            with _lock:
                if not self.closed:
                    _idle.append(self)
            reply.set_result(outcome)
        self.child.close()

    def _next_order(self) -> tuple[Job, Future[Outcome]] | None:
        try:
            return self.orders.get(timeout=IDLE_SECONDS)
        except Empty:
            with _lock:
                if self in _idle:
                    _idle.remove(self)
                    return None
            return self.orders.get()  # it was taken at the last moment
