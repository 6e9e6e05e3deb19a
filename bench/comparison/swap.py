"""Measures how long swapping one plugin pauses another protocol's traffic. See README.md."""

import argparse
import multiprocessing
import resource
import shutil
import signal
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

from .brokers import CACHE, HERE, dragoman_settings, launched_dragoman
from .report import Row, print_table

PATIENCE_SECONDS = 60
CONNECTS_AT_ONCE = 100
MQTT_CONNECT = b"\x10\x0c\0\4MQTT\4\2\0\0\0\0"
STOMP_CONNECT = b"CONNECT\naccept-version:1.2\nhost:localhost\n\n\0"


def openwire_greeting(number: int) -> bytes:
    """WireFormatInfo of version 12 with no options, and a ConnectionInfo that asks for an answer."""
    name = b"\1\0\x0a%010d" % number
    commands = [b"\1ActiveMQ\0\0\0\x0c\0", b"\3\0\0\0\1\1\1\x78" + name + name + bytes(9)]
    return b"".join(struct.pack(">I", len(command)) + command for command in commands)


# What the nth client of each plugin says first, and a part of the answer.
GREETINGS: dict[str, tuple[Callable[[int], bytes], bytes]] = {
    "mqtt": (lambda _: MQTT_CONNECT, b"\x20\2\0\0"),
    "amqp": (lambda number: b"AMQP\0\1\0\0\0\0\0\x1a\2\0\0\0\0\x53\x10\xc0\x0d\1\xa1\x0a%010d" % number, b"\0\x53\x10"),
    "stomp": (lambda _: STOMP_CONNECT, b"CONNECTED"),
    "openwire": (openwire_greeting, b"\0\0\0\x0a\x1e"),
    "xmpp": (
        lambda _: b"<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams' to='localhost'"
        b" version='1.0'><auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='ANONYMOUS'/>",
        b"<success",
    ),
}

# How a bystander subscribes, and the message that it then sends to itself.
ECHOES = {
    "mqtt": (MQTT_CONNECT + b"\x82\6\0\1\0\1e\0", b"\x30\7\0\1eecho"),
    "stomp": (STOMP_CONNECT + b"SUBSCRIBE\nid:s\ndestination:/topic/e\n\n\0", b"SEND\ndestination:/topic/e\n\necho\0"),
}


def connect(port: int, greeting: bytes) -> socket.socket:
    client = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.sendall(greeting)
    return client


def expect(client: socket.socket, wanted: bytes) -> None:
    heard = b""
    while wanted not in heard:
        more = client.recv(4096)
        if not more:
            raise RuntimeError(f"the broker closed a connection after {heard[-200:]!r}")
        heard += more


def echo(protocol: str, port: int, parent: Connection) -> None:
    """Keeps one message under way. Whenever it is asked, it tells the longest time that one took since the last."""
    greeting, message = ECHOES[protocol]
    with connect(port, greeting) as client:
        longest, last = 0.0, time.monotonic()
        while True:
            client.sendall(message)
            expect(client, b"echo")
            now = time.monotonic()
            longest, last = max(longest, now - last), now
            if parent.poll():
                parent.recv()
                parent.send(1000 * longest)
                longest = 0.0


@contextmanager
def bystander(protocol: str, port: int) -> Iterator[Callable[[], float]]:
    """In a process of its own, so that the other clients' work does not count as a pause."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=echo, args=(protocol, port, theirs), daemon=True)
    process.start()
    theirs.close()

    def longest_pause_ms() -> float:
        ours.send(None)
        return ours.recv()

    try:
        yield longest_pause_ms
    finally:
        process.kill()
        process.join()


def crowd(plugin: str, port: int, size: int) -> list[socket.socket]:
    greeting, answer = GREETINGS[plugin]
    clients: list[socket.socket] = []
    while len(clients) < size:
        numbers = range(len(clients), min(size, len(clients) + CONNECTS_AT_ONCE))
        clients += [connect(port, greeting(number)) for number in numbers]
        for number in numbers:
            expect(clients[number], answer)
    return clients


def hang_up_when_told(clients: list[socket.socket]) -> None:
    for client in clients:
        with client:
            while client.recv(4096):
                pass


def measure(plugin: str, args: argparse.Namespace) -> Row:
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        folder, plugins = Path(name), Path(name, "plugins")
        plugins.mkdir()
        for jar in (HERE.parent / "plugins").glob("protocol-*.jar"):
            shutil.copy(jar, plugins)
        limits = '[limits]\nhandshake_timeout = "10m"\n'  # XMPP's clients here stop short of a session
        (folder / "dragoman.toml").write_text(dragoman_settings(args.port, route=False, tls="") + limits)
        jar = next((HERE.parent / "plugins").glob(f"protocol-{plugin}-*.jar"))
        with (
            launched_dragoman(HERE.parent, folder, args.port, plugins=plugins) as broker,
            bystander("stomp" if plugin == "mqtt" else "mqtt", args.port) as longest_pause_ms,
        ):
            clients = crowd(plugin, broker.port(plugin), args.connections)
            time.sleep(args.warmup)
            pauses, serving = [], []
            for _ in range(args.swaps):
                longest_pause_ms()
                started = time.monotonic()
                shutil.copy(jar, plugins)
                hang_up_when_told(clients[:1])
                serving.append(1000 * (time.monotonic() - started))
                hang_up_when_told(clients[1:])
                clients = crowd(plugin, broker.port(plugin), args.connections)
                time.sleep(0.5)  # the old version is stopped once its connections have gone
                pauses.append(longest_pause_ms())
            time.sleep(2)
            return {
                "median_pause_ms": statistics.median(pauses),
                "longest_pause_ms": max(pauses),
                "no_swap_ms": longest_pause_ms(),
                "serves_after_ms": statistics.median(serving),
            }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plugins", nargs="*", metavar="PLUGIN", help=f"default: all of {', '.join(GREETINGS)}")
    parser.add_argument("--swaps", type=int, default=5, help="of each plugin")
    parser.add_argument("--connections", type=int, default=1000, help="that the swapped plugin has")
    parser.add_argument("--warmup", type=float, default=3, help="seconds of traffic before the first swap")
    parser.add_argument("--port", type=int, default=21000, help="the first of seven loopback ports")
    args = parser.parse_args()
    for unknown in set(args.plugins) - set(GREETINGS):
        parser.error(f"no plugin is called {unknown}")
    if min(args.swaps, args.connections) < 1:
        parser.error("--swaps and --connections must be positive")
    return args


def main() -> int:
    args = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # unwinds, so that the broker is stopped
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run([HERE.parent / "bin/dragoman", "--version"], stdout=subprocess.DEVNULL, check=True)  # builds it
    rows: list[Row] = []
    for plugin in args.plugins or GREETINGS:
        try:
            figures = measure(plugin, args)
        except (RuntimeError, OSError, EOFError) as problem:
            figures = {"error": str(problem) or "the bystander lost its connection"}
        rows.append({"broker": plugin, "like_for_like": True} | figures)
    print_table("swap", rows)
    return int(any("error" in row for row in rows))
