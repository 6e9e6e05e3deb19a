"""Measures what a message costs a cluster in CPU, bytes between nodes, log, disk and heap. See README.md."""

import argparse
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from .brokers import CACHE, HERE
from .bulk import Client, sending
from .clusters import Cluster, running_cluster
from .load import measure
from .main import BODY_BYTES
from .report import FAULTS, Row, print_table
from .scale import BURST, timed
from .scenarios import Scenario, Side

QUEUES = Side("amqp", 16, queue="durable{}")
TOPICS = Side("mqtt", 16, topic="pair{}/value")
BACKLOG_HEAP_MB = 128
MAX_LOG_MB = 256
LIMIT_SECONDS = 600


def log_files(data: Path) -> list[Path]:
    return list(data.glob("cluster/groups/*/current/log_*"))


def logged_bytes(cluster: Cluster) -> int:
    """An open segment of a log is padded with zeros."""
    return sum(len(file.read_bytes().rstrip(b"\0")) for data in cluster.data_folders for file in log_files(data))


def megabytes(files: list[Path]) -> float:
    """A snapshot shares its files with the store, so each counts once."""
    sizes = {}
    for file in files:
        try:
            facts = file.stat()
            sizes[facts.st_ino] = facts.st_size
        except FileNotFoundError:  # it has just been trimmed
            pass
    return sum(sizes.values()) / (1 << 20)


def durable(cluster: Cluster, args: argparse.Namespace) -> Row:
    return measure(Scenario(QUEUES, QUEUES, "pairs", durable=True, nodes=len(cluster.nodes)), cluster, args)


def transient(cluster: Cluster, args: argparse.Namespace) -> Row:
    before = logged_bytes(cluster)
    if not before:
        raise RuntimeError("found no Raft log to look at")
    row = measure(Scenario(TOPICS, TOPICS, "pairs", nodes=len(cluster.nodes)), cluster, args)
    grown = logged_bytes(cluster) - before
    return row | {"logged_bytes": grown} | ({"error": "the Raft log has changed"} if grown else {})


def fill(client: Client, count: int) -> int:
    """Not in transactions, since a partition's share of so small a heap has room only for small ones."""
    for first in range(0, count, BURST):
        client.request([sending(b"/queue/backlog", number) for number in range(first, min(count, first + BURST))])
    return count


def backlog(cluster: Cluster, args: argparse.Namespace) -> Row:
    """The figures of memory and disk are those of the node that has the most."""
    with Client(cluster.port("stomp")) as client:
        held, fill_seconds = timed(fill, client, args.messages)
    row = {
        "messages": held,
        "fill_per_s": held / fill_seconds,
        "live_heap_mb": max(node.live_heap_kb() for node in cluster.nodes) / 1024,
        "disk_mb": max(megabytes(list(data.rglob("*"))) for data in cluster.data_folders),
        "log_mb": max(megabytes(log_files(data)) for data in cluster.data_folders),
    }
    with Client(cluster.port("stomp")) as client:
        drained, drain_seconds = timed(client.drain, b"/queue/backlog", held, LIMIT_SECONDS)
    row["drain_per_s"] = drained / drain_seconds
    if drained < args.messages:
        return row | {"error": f"only {drained} messages came through in time"}
    return row | ({"error": "the Raft log was not trimmed"} if row["log_mb"] > MAX_LOG_MB else {})


WORKLOADS = {"durable": durable, "transient": transient, "backlog": backlog}


def run_once(workload: str, size: int, args: argparse.Namespace) -> Row:
    os.environ["JAVA_OPTS"] = f"-Xmx{BACKLOG_HEAP_MB}m" if workload == "backlog" else args.java_options
    try:
        with running_cluster("dragoman", HERE.parent, args.port, size) as cluster:
            return WORKLOADS[workload](cluster, args)
    except (RuntimeError, OSError, subprocess.CalledProcessError) as problem:
        return {"error": str(problem)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"default: all of {', '.join(WORKLOADS)}")
    parser.add_argument("--nodes", type=int, nargs="+", help="sizes of cluster; default: 1 3 5, and for backlog 3")
    parser.add_argument("--messages", type=int, default=3_000_000, help="in backlog")
    parser.add_argument("--warmup", type=float, default=40, help="seconds; several JVMs on two cores need this long")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--size", type=int, default=BODY_BYTES, help="body bytes, but not in backlog")
    parser.add_argument("--port", type=int, default=21000, help="the first of ten loopback ports for each node")
    parser.add_argument("--json", type=Path, help="also write the rows here")
    parser.set_defaults(java_options=os.environ.get("JAVA_OPTS", "-Xmx2g"))
    args = parser.parse_args()
    for unknown in set(args.workloads) - set(WORKLOADS):
        parser.error(f"no workload is called {unknown}")
    if min(args.nodes or [1]) < 1 or args.messages < 1:
        parser.error("--nodes and --messages must be positive")
    return args


def main() -> int:
    args = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the nodes are stopped
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run([HERE.parent / "bin/dragoman", "--version"], stdout=subprocess.DEVNULL, check=True)  # builds it
    results: list[Row] = []
    for workload in args.workloads or WORKLOADS:
        rows = [
            {"scenario": workload, "broker": f"nodes: {size}", "like_for_like": True} | run_once(workload, size, args)
            for size in args.nodes or ([3] if workload == "backlog" else [1, 3, 5])
        ]
        print_table(workload, rows)
        results += rows
        if args.json:
            args.json.write_text(json.dumps(results, indent=1))
    return int(any("error" in row or any(row.get(fault) for fault in FAULTS) for row in results))
