"""Measures what a subscriber that has stopped reading costs the others."""

import argparse
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .brokers import Broker
from .load import NothingArrived, measure
from .report import FAULTS, Row
from .scenarios import Scenario

LONGEST_BASELINE_SECONDS = 20
RECOVERY_SECONDS = 3


@contextmanager
def stalled_subscriber(broker: Broker, topic: str) -> Iterator[None]:
    """An MQTT client that subscribes at QoS 0 and then reads nothing. Its keep-alive outlasts any run."""
    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
        client.settimeout(30)
        client.connect(("127.0.0.1", broker.port("mqtt")))
        with client.makefile("rb") as answers:
            client.sendall(b"\x10\x13\0\4MQTT\4\2\x0e\x10\0\7stalled")
            connack = answers.read(4)
            client.sendall(bytes([0x82, 5 + len(topic), 0, 1, 0, len(topic)]) + topic.encode() + b"\0")
            if connack + answers.read(5) != b"\x20\2\0\0\x90\3\0\1\0":
                raise RuntimeError("refused the stalled subscriber")
        yield


@contextmanager
def memory_reported(broker: Broker, every_seconds: float | None) -> Iterator[None]:
    started, finished = time.monotonic(), threading.Event()

    def report() -> None:
        while every_seconds and not finished.wait(every_seconds):
            seconds, heap_kb = time.monotonic() - started, broker.live_heap_kb()
            heap = "" if heap_kb is None else f", live heap {heap_kb // 1024} MB"
            print(f"{broker.name} at {seconds:.0f} s: resident {broker.resident_kb() // 1024} MB{heap}", flush=True)

    reporter = threading.Thread(target=report)
    reporter.start()
    try:
        yield
    finally:
        finished.set()
        reporter.join()


def measure_with_stall(scenario: Scenario, broker: Broker, args: argparse.Namespace) -> Row:
    """Compares with the better of a run before and one after, so that a JVM's warming up cannot hide a loss."""
    briefly = vars(args) | {"seconds": min(args.seconds, LONGEST_BASELINE_SECONDS)}
    before = measure(scenario, broker, argparse.Namespace(**briefly))
    with stalled_subscriber(broker, scenario.receive.topic), memory_reported(broker, args.memory_every):
        try:
            row = measure(scenario, broker, args)
        except NothingArrived:  # a result, for a peer that holds its publishers back
            if broker.name == "dragoman":
                raise
            row = dict.fromkeys(before, 0) | {"rss_mb": broker.resident_kb() // 1024}
    after = measure(scenario, broker, argparse.Namespace(**briefly | {"warmup": min(args.warmup, RECOVERY_SECONDS)}))
    unhindered = max(before["msg_per_s"], after["msg_per_s"])
    comparison = {"unhindered_per_s": unhindered, "kept_percent": 100 * row["msg_per_s"] / unhindered}
    return comparison | row | {fault: before[fault] + row[fault] + after[fault] for fault in FAULTS}
