"""Reads the admin port as an open console and a Prometheus server would."""

import contextlib
import http.client
import threading
from collections.abc import Iterator

from .brokers import Broker

# The console polls for one view at a time. This is three of them at once, and the metrics.
PATHS = ["/api/v1/overview", "/api/v1/flow", "/api/v1/queues", "/metrics"]
PERIOD_SECONDS = 1


def read(port: int, path: str) -> None:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", path)
        answer = connection.getresponse()
        answer.read()
        if answer.status != http.client.OK:
            raise http.client.HTTPException(f"{path} answered {answer.status}")


@contextlib.contextmanager
def watching(broker: Broker) -> Iterator[None]:
    """Fails the run if a request does, since a broker that nobody watched would look too good."""
    stop = threading.Event()
    problems: list[Exception] = []

    def watch() -> None:
        try:
            while not stop.wait(PERIOD_SECONDS):
                for path in PATHS:
                    read(broker.port("admin"), path)
        except (OSError, http.client.HTTPException) as problem:
            problems.append(problem)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
    if problems:
        raise RuntimeError(f"the admin port failed: {problems[0]}")
