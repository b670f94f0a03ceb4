"""Keeps the site's processes running, and leaves none behind.

They are forked, so they share the libraries that are already loaded, and are back at once after a crash.
"""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

from django.db import connections

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5
LONGEST_PAUSE = 10
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Lifeline:
    """A pipe that nobody writes to. It closes when the supervisor ends, however that ends."""

    def __init__(self) -> None:
        self.watched, self.held = os.pipe()

    def follow(self) -> None:
        os.close(self.held)
        self._watch()
        # Workers watch too, in case their parent is killed together with the supervisor.
        os.register_at_fork(after_in_child=self._watch)

    def _watch(self) -> None:
        threading.Thread(target=self._end_with_supervisor, daemon=True).start()

    def _end_with_supervisor(self) -> None:
        os.read(self.watched, 1)
        os.killpg(0, signal.SIGKILL)


@dataclass
class Child:
    """A process and all that it starts, held in one process group."""

    role: str
    work: Callable[[], None]
    process: BaseProcess | None = None
    started_at: float = 0
    start_after: float = 0
    pause: float = 0

    def keep_running(self, lifeline: Lifeline) -> None:
        now = time.monotonic()
        if self.process and (status := self.process.exitcode) is not None:
            logger.error("The %s process ended with status %s. Restarting it.", self.role, status)
            self.kill()
            died_young = now - self.started_at < LONGEST_PAUSE
            self.pause = min(2 * self.pause + 0.25, LONGEST_PAUSE) if died_young else 0
            self.start_after = now + self.pause
        if not self.process and now >= self.start_after:
            self.started_at = now
            self.process = multiprocessing.Process(target=self._run, args=[lifeline], name=self.role)
            self.process.start()

    def _run(self, lifeline: Lifeline) -> None:
        os.setpgid(0, 0)
        for number in STOPS:
            signal.signal(number, signal.SIG_DFL)
        # This group is not the terminal's foreground, and must still be able to log there.
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        lifeline.follow()
        self.work()

    def signal(self, number: int) -> None:
        if self.process and self.process.pid:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def kill(self, grace: float = 0) -> None:
        if self.process:
            self.process.join(grace)
            self.signal(signal.SIGKILL)
            self.process.kill()
            self.process.join()
            self.process = None


def supervise(children: list[Child], announce: Callable[[], None]) -> None:
    """Runs until it is interrupted or terminated."""
    multiprocessing.set_start_method("fork", force=True)
    stops = []
    for number in STOPS:
        # A hang-up that nohup has told us to ignore stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: stops.append(number))
    announce()
    connections.close_all()
    # What has been loaded stays for good, so the collector need not pause requests to go through it.
    gc.freeze()
    lifeline = Lifeline()
    try:
        while not stops:
            for child in children:
                child.keep_running(lifeline)
            time.sleep(0.1)
    finally:
        for child in children:
            child.signal(signal.SIGTERM)
        for child in children:
            child.kill(GRACE_SECONDS)
