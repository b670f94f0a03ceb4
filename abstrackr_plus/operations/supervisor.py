"""Keeps the site's processes running, and leaves none behind."""

import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5
LONGEST_PAUSE = 10


@dataclass
class Child:
    """A process and all that it starts, held in one process group."""

    role: str
    environment: dict[str, str] = field(default_factory=dict)
    sockets: tuple[int, ...] = ()
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    start_after: float = 0
    pause: float = 0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            logger.error(
                "The %s process ended with status %s. Restarting it.", self.role, self.process.returncode
            )
            self.kill()
            died_young = now - self.started_at < LONGEST_PAUSE
            self.pause = min(2 * self.pause + 0.25, LONGEST_PAUSE) if died_young else 0
            self.start_after = now + self.pause
        if not self.process and now >= self.start_after:
            self.started_at = now
            self.process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "abstrackr_plus.operations.child",
                    self.role,
                    *map(str, self.sockets),
                ],
                env={"OMP_NUM_THREADS": "1", **os.environ, **self.environment},
                # Never written to. It closes when this process ends, however it ends, and the child follows.
                stdin=subprocess.PIPE,
                pass_fds=self.sockets,
                start_new_session=True,
            )

    def signal(self, number: int) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def kill(self, grace: float = 0) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(grace)
            self.signal(signal.SIGKILL)
            self.process.communicate()
            self.process = None


def supervise(children: list[Child]) -> None:
    """Runs until it is interrupted or terminated."""
    stops = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # A hang-up that nohup has told us to ignore stays ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: stops.append(number))
    try:
        while not stops:
            for child in children:
                child.keep_running()
            time.sleep(0.1)
    finally:
        for child in children:
            child.signal(signal.SIGTERM)
        for child in children:
            child.kill(GRACE_SECONDS)
