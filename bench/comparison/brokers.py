"""Starts and stops Dragoman and its peers, and reads what they use."""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .scenarios import Scenario, Side
from .secure import auth_settings, tls_setting

HERE = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dragoman-bench"
PORT_OFFSETS = {"mqtt": 0, "amqp": 1, "stomp": 2, "openwire": 3, "xmpp": 4, "admin": 6}
PROTOCOLS = {
    "dragoman": {"mqtt", "amqp", "stomp", "openwire", "xmpp"},
    "activemq": {"mqtt", "amqp", "stomp", "openwire"},
    "artemis": {"openwire"},  # 2.40, for the one protocol that artemis-latest is installed without
    "artemis-latest": {"mqtt", "amqp", "stomp"},
    "rabbitmq": {"mqtt", "amqp", "stomp"},
    "prosody": {"xmpp"},
    "mosquitto": {"mqtt"},
}
SERVES_WEBSOCKET = {"dragoman", "artemis-latest", "rabbitmq"}  # the others are installed without it
NEVER_SYNCS = {"mosquitto"}


@dataclass(frozen=True)
class Broker:
    name: str
    pid: int
    base_port: int
    ready_ms: int
    websocket_port: int = 0  # if the load is to use a port that is for WebSocket alone
    certificate: Path | None = None

    def port(self, protocol: str) -> int:
        return self.websocket_port or self.base_port + PORT_OFFSETS[protocol]

    def address(self, side: Side) -> str:
        if side.topic:
            return side.topic
        prefixes = {"rabbitmq": {"amqp": "/queues/", "stomp": "/amq/queue/"}}
        return prefixes.get(self.name, {"amqp": "queue://", "stomp": "/queue/"})[side.protocol] + side.queue

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_kb(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024

    def live_heap_kb(self) -> int | None:
        """What a full collection leaves. None unless the broker is a JVM."""
        program = Path(f"/proc/{self.pid}/exe").resolve()
        if program.name != "java":
            return None
        histogram = subprocess.check_output([program.with_name("jcmd"), str(self.pid), "GC.class_histogram"], text=True)
        return int(histogram.split()[-1]) // 1024


@contextmanager
def running_peer(name: str, base_port: int, scenario: Scenario) -> Iterator[Broker]:
    where = [name, str(base_port)]
    options = ["--route"] * scenario.route + ["--websocket"] * scenario.websocket
    try:
        line = subprocess.check_output([HERE / "peer", "start", *where, *options], text=True)
        facts = dict(word.split("=", 1) for word in line.split())
        yield Broker(name, int(facts["pid"]), base_port, int(facts["ready_ms"]), int(facts.get("websocket", 0)))
    finally:
        subprocess.run([HERE / "peer", "stop", *where], check=False)


def dragoman_settings(base_port: int, route: bool, tls: str) -> str:
    """Ports and the route alone: everything else is measured at its default."""
    text = ""
    for protocol, offset in PORT_OFFSETS.items():
        text += f'{"[admin]" if protocol == "admin" else "[[listener]]"}\nbind = "127.0.0.1:{base_port + offset}"\n'
        text += tls
    return text + route * '[[route]]\nfrom = "topic://sensors.>"\nto = "queue://telemetry"\n'


def serves_mqtt(port: int) -> bool:
    """The same probe as in `peer`."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as probe:
        probe.sendall(b"\x10\x11\0\4MQTT\4\2\0\x3c\0\5probe")
        return probe.recv(4, socket.MSG_WAITALL) == b"\x20\2\0\0"


@contextmanager
def running_dragoman(project: Path, base_port: int, scenario: Scenario) -> Iterator[Broker]:
    log = CACHE / "dragoman.log"
    with tempfile.TemporaryDirectory(dir=CACHE) as folder, log.open("w") as output:
        settings = Path(folder, "dragoman.toml")
        certificate, tls, auth = None, "", ""
        if scenario.secure:
            certificate = Path(folder, "server.pem")
            tls = tls_setting(certificate, Path(folder, "server.key"))
            auth = auth_settings(project, scenario.send.count, scenario.receive.count)
        settings.write_text(dragoman_settings(base_port, scenario.route, tls) + auth)
        launched = time.monotonic()
        process = subprocess.Popen(
            [project / "bin/dragoman", "run", "--config", settings, "--data", Path(folder, "data")],
            stdout=output,
            stderr=subprocess.STDOUT,
            env={"JAVA_OPTS": "-Xmx2g", **os.environ},
            start_new_session=True,
        )
        try:
            while "Dragoman ready" not in log.read_text(errors="replace"):
                if process.poll() is not None or time.monotonic() - launched > 600:
                    raise RuntimeError(f"did not start: see {log}")
                time.sleep(0.01)
            if not scenario.secure and not serves_mqtt(base_port):
                raise RuntimeError(f"refused an MQTT client: see {log}")
            ready_ms = round(1000 * (time.monotonic() - launched))
            yield Broker("dragoman", process.pid, base_port, ready_ms, certificate=certificate)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
