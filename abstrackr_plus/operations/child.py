"""One process of `serve`: `web SOCKET`, or the name of a queue."""

import os
import signal
import sys
import threading

import django


def end_with_supervisor() -> None:
    lifeline = os.dup(sys.stdin.fileno())

    def wait() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    def watch() -> None:
        threading.Thread(target=wait, daemon=True).start()

    watch()
    # Workers watch too, in case this process is killed together with the supervisor.
    os.register_at_fork(after_in_child=watch)


def main(role: str, *sockets: str) -> None:
    end_with_supervisor()
    django.setup()
    if role == "web":
        from abstrackr_plus.operations.web import serve_pages

        serve_pages(int(sockets[0]))
    else:
        from abstrackr_plus.operations.workers import work

        work(role)


if __name__ == "__main__":
    main(*sys.argv[1:])
