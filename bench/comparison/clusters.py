"""Starts and stops clusters of Dragoman and of RabbitMQ, with all nodes on this machine."""

import http.client
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .brokers import CACHE, HERE, Broker, await_ready, dragoman_process, dragoman_settings, peer_command

CLUSTERS = {"dragoman", "rabbitmq"}
PORTS_PER_NODE = 10  # as the load generator expects
CLUSTER_PORT_OFFSET = 7
FORMING_SECONDS = 120


@dataclass(frozen=True)
class Cluster(Broker):
    """Its ports are the first node's, and what it uses is the sum of all."""

    nodes: tuple[Broker, ...] = ()
    data_folders: tuple[Path, ...] = ()

    def cpu_seconds(self) -> float:
        return sum(node.cpu_seconds() for node in self.nodes)

    def resident_kb(self) -> int:
        return sum(node.resident_kb() for node in self.nodes)

    def bytes_between_nodes(self) -> int | None:
        if self.name != "dragoman":
            return None
        # Each is asked about itself, since what it has heard of the others is older.
        views = map(status_of, self.nodes)
        return sum(each["sent_bytes"] for view in views for each in view["members"] if each["name"] == view["node"])


def status_of(node: Broker) -> dict:
    with closing(http.client.HTTPConnection("127.0.0.1", node.port("admin"), timeout=30)) as admin:
        admin.request("GET", "/api/v1/cluster")
        return json.load(admin.getresponse())


def running_cluster(name: str, project: Path, base_port: int, size: int) -> AbstractContextManager[Cluster]:
    ports = [base_port + PORTS_PER_NODE * index for index in range(size)]
    return dragoman_cluster(project, ports) if name == "dragoman" else rabbitmq_cluster(ports)


@contextmanager
def dragoman_cluster(project: Path, ports: list[int]) -> Iterator[Cluster]:
    """With the default number of partitions, and of replicas if there are nodes enough."""
    members = ", ".join(f'n{port} = "127.0.0.1:{port + CLUSTER_PORT_OFFSET}"' for port in ports)
    with tempfile.TemporaryDirectory(dir=CACHE) as root, ExitStack() as lives:
        folders = [Path(root, str(port)) for port in ports]
        logs = [CACHE / f"dragoman-{port}.log" for port in ports]
        processes = []
        for port, folder, log in zip(ports, folders, logs):
            table = f'[cluster]\nnode = "n{port}"\nmembers = {{ {members} }}\nreplicas = {min(3, len(ports))}\n'
            folder.mkdir()
            (folder / "dragoman.toml").write_text(dragoman_settings(port, route=False, tls="") + table)
            processes.append(lives.enter_context(dragoman_process(project, folder, log)))
        for process, log in zip(processes, logs):
            await_ready(process, log)
        nodes = tuple(Broker("dragoman", process.pid, port, 0) for process, port in zip(processes, ports))
        await_balance(nodes)
        data_folders = tuple(folder / "data" for folder in folders)
        yield Cluster("dragoman", nodes[0].pid, ports[0], 0, nodes=nodes, data_folders=data_folders)


def await_balance(nodes: tuple[Broker, ...]) -> None:
    """A partition that moved to its rightful leader during a run would end its clients' connections."""
    deadline = time.monotonic() + FORMING_SECONDS
    while not all(map(is_balanced, map(status_of, nodes))):
        if time.monotonic() > deadline:
            raise RuntimeError(f"the cluster did not form: see {CACHE}/dragoman-*.log")
        time.sleep(0.2)


def is_balanced(status: dict) -> bool:
    leads = [member["leads"] for member in status["members"]]
    return status["serving"] and not status["unsettled"] and max(leads) - min(leads) <= 1


@contextmanager
def rabbitmq_cluster(ports: list[int]) -> Iterator[Cluster]:
    with ExitStack() as lives:
        nodes = []
        for port in ports:
            lives.callback(subprocess.run, [HERE / "peer", "stop", "rabbitmq", str(port)], check=False)
            nodes.append(peer_command("start", "rabbitmq", port, *["--join", str(ports[0])] * bool(nodes)))
        if nodes[-1].voters != len(ports):
            raise RuntimeError(f"its quorum queue has {nodes[-1].voters} voters, and not {len(ports)}")
        yield Cluster("rabbitmq", nodes[0].pid, ports[0], 0, nodes=tuple(nodes))
