"""Measures huge backlogs and many destinations, across a kill -9. See README.md."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .brokers import CACHE, HERE, Broker, dragoman_settings, launched_dragoman, peer_command, running_peer
from .bulk import BATCH, Client, sending
from .report import Row, print_table
from .scenarios import Scenario

FULL_SIZES = {"backlog": 10_000_000, "queues": 100_000, "subscriptions": 100_000}
HEAPS = {"backlog": "-Xmx256m", "queues": "-Xmx512m", "subscriptions": "-Xmx512m"}
BACKLOG_BROKERS = ["dragoman", "activemq", "artemis-latest"]
BURST = 10_000

Restart = Callable[[], Broker]


@contextmanager
def restartable(name: str, port: int) -> Iterator[tuple[Broker, Restart]]:
    """A broker, and a function that kills it and starts it again on the same store."""
    if name != "dragoman":
        with running_peer(name, port, Scenario()) as broker:
            yield broker, lambda: peer_command("restart", name, port)
        return
    with tempfile.TemporaryDirectory(dir=CACHE) as folder, ExitStack() as life:
        Path(folder, "dragoman.toml").write_text(dragoman_settings(port, route=False, tls=""))

        def restart() -> Broker:
            life.close()
            return life.enter_context(launched_dragoman(HERE.parent, Path(folder), port))

        yield restart(), restart


def timed(work: Callable[..., int], *arguments: object) -> tuple[int, float]:
    started = time.monotonic()
    return work(*arguments), time.monotonic() - started


def empty_queue_rates(client: Client, seconds: float) -> tuple[float, float]:
    """Fills and drains a queue by bursts so small that it never leaves memory."""
    moved, filling, draining = 0, 0.0, 0.0
    while filling + draining < seconds:
        count, fill_seconds = timed(client.fill, b"/queue/empty", BURST, seconds)
        moved, filling = moved + count, filling + fill_seconds
        draining += timed(client.drain, b"/queue/empty", count, 60)[1]
    return moved / filling, moved / draining


def backlog(broker: Broker, restart: Restart, size: int, args: argparse.Namespace) -> Row:
    limit_seconds = 1800 if broker.name == "dragoman" else args.limit
    with Client(broker.port("stomp")) as client:
        empty_queue_rates(client, args.warmup)
        empty_fill, empty_drain = empty_queue_rates(client, args.warmup / 2)
        held, fill_seconds = timed(client.fill, b"/queue/backlog", size, limit_seconds)
        heap_kb = broker.live_heap_kb()
    if broker.name == "dragoman" and held < size:
        raise RuntimeError(f"took only {held} messages")
    broker = restart()
    with Client(broker.port("stomp")) as client:
        empty_queue_rates(client, args.warmup)  # the empty queue, too, was measured on a warm JVM
        drained, drain_seconds = timed(client.drain, b"/queue/backlog", held, limit_seconds)
    return {
        "messages": held,
        "live_heap_mb": heap_kb / 1024,
        "fill_seconds": fill_seconds,
        "fill_per_s": held / fill_seconds,
        "empty_fill_per_s": empty_fill,
        "ready_ms": broker.ready_ms,
        "drain_per_s": drained / drain_seconds,
        "empty_drain_per_s": empty_drain,
    }


def destinations(broker: Broker, restart: Restart, size: int, durable_topics: bool) -> Row:
    """Leaves one message in each of many queues or durable subscriptions, and fetches them all after the kill."""
    address = b"/topic/many.%d" if durable_topics else b"/queue/many.%d"
    groups = [range(first, first + BATCH) for first in range(0, size, BATCH)]

    def subscriptions(group: range) -> list[bytes]:
        frame = b"SUBSCRIBE\nid:%d\ndestination:%b\n%b\n\0"
        name = b"activemq.subscriptionName:%d\n"
        return [frame % (number, address % number, durable_topics * (name % number)) for number in group]

    started = time.monotonic()
    for group in groups:
        with Client(broker.port("stomp"), f"client-{group.start}") as client:
            if durable_topics:
                client.request(subscriptions(group))
            client.request([b"DISCONNECT\n\n\0"])
        with Client(broker.port("stomp"), f"sender-{group.start}") as client:
            client.request([sending(address % number, number) for number in group])
    fill_seconds, heap_kb = time.monotonic() - started, broker.live_heap_kb()
    broker = restart()
    started = time.monotonic()
    for group in groups:
        with Client(broker.port("stomp"), f"client-{group.start}") as client:
            client.expect(subscriptions(group), group)
    return {
        "destinations": size,
        "live_heap_mb": heap_kb / 1024,
        "fill_seconds": fill_seconds,
        "ready_ms": broker.ready_ms,
        "drain_seconds": time.monotonic() - started,
    }


def run_once(workload: str, name: str, size: int, args: argparse.Namespace) -> Row:
    os.environ["JAVA_OPTS"] = HEAPS[workload]
    try:
        with restartable(name, args.port) as (broker, restart):
            if workload == "backlog":
                return backlog(broker, restart, size, args)
            return destinations(broker, restart, size, workload == "subscriptions")
    except (RuntimeError, OSError, subprocess.CalledProcessError) as problem:
        return {"error": str(problem)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"default: all of {', '.join(FULL_SIZES)}")
    parser.add_argument("--brokers", type=lambda text: text.split(","), default=BACKLOG_BROKERS, help="for backlog")
    parser.add_argument("--percent", type=int, nargs="+", default=[10, 100], help="of the full size; peers: the last")
    parser.add_argument("--limit", type=float, default=120, help="seconds that a peer has to fill, and to drain")
    parser.add_argument("--warmup", type=float, default=10, help="seconds of bursts before a measurement")
    parser.add_argument("--port", type=int, default=21000, help="the first of seven loopback ports")
    parser.add_argument("--json", type=Path, help="also write the rows here")
    args = parser.parse_args()
    for unknown in (set(args.workloads) - set(FULL_SIZES)) | (set(args.brokers) - set(BACKLOG_BROKERS)):
        parser.error(f"no workload or broker is called {unknown}")
    if min(args.percent) < 1 or args.warmup <= 0:
        parser.error("--percent and --warmup must be positive")
    return args


def main() -> int:
    args = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the broker is stopped
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run([HERE.parent / "bin/dragoman", "--version"], stdout=subprocess.DEVNULL, check=True)  # builds it
    results: list[Row] = []
    for workload in args.workloads or FULL_SIZES:
        rows = []
        for name in args.brokers if workload == "backlog" else ["dragoman"]:
            for percent in args.percent if name == "dragoman" else args.percent[-1:]:
                figures = run_once(workload, name, FULL_SIZES[workload] * percent // 100, args)
                rows.append({"scenario": workload, "broker": name, "like_for_like": True} | figures)
        print_table(workload, rows)
        results += rows
        if args.json:
            args.json.write_text(json.dumps(results, indent=1))
    return int(any("error" in row for row in results if row["broker"] == "dragoman"))
