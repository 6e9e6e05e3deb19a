"""The work that each scenario asks of a broker."""

from dataclasses import dataclass, replace

IDLE_CONNECTIONS = 10_000


@dataclass(frozen=True)
class Side:
    protocol: str
    count: int
    topic: str = ""
    queue: str = ""


@dataclass(frozen=True)
class Scenario:
    send: Side | None = None
    receive: Side | None = None
    topology: str = "queue"
    durable: bool = False
    route: bool = False
    idle_routes: int = 0  # further routes, which no message takes; only Dragoman is set up for them
    websocket: bool = False
    secure: bool = False  # TLS, a login for each client and 100 rules; only Dragoman is set up for it
    watched: bool = False  # the admin port is read as an open console and a scraper would; only Dragoman has it
    stalled: bool = False  # measured with and without one more subscriber, which has stopped reading
    store: str = "journal"  # or "encrypted", or "jdbc" for a PostgreSQL
    nodes: int = 0  # of a cluster, over which the clients are spread; 0 for a single broker
    window: int = 1000
    rate: int = 0
    figure: str = "msg_per_s"  # the headline; for every other figure, lower is better

    def protocols(self) -> set[str]:
        return {side.protocol for side in (self.send, self.receive) if side}


def through_queue(protocol: str, producers: int, durable: bool) -> Scenario:
    queue = "durable" if durable else "transient"
    return Scenario(Side(protocol, producers, queue=queue), Side(protocol, 2, queue=queue), durable=durable)


def through_gateway(devices: int, applications: int, **options: object) -> Scenario:
    return Scenario(
        Side("mqtt", devices, topic="sensors/{}/temp"),
        Side("amqp", applications, queue="telemetry"),
        durable=True,
        route=True,
        **options,
    )


TICKER = Side("mqtt", 1, topic="prices")
PAIRED = Side("mqtt", 16, topic="pairs/{}")
MANY_PAIRED = replace(PAIRED, count=160)
SCENARIOS = {
    "gateway": through_gateway(100, 2, window=100),
    "gateway-tls": through_gateway(100, 2, window=100, secure=True),
    "gateway-watched": through_gateway(100, 2, window=100, watched=True),
    "gateway-single": through_gateway(1, 1, window=1),
    "gateway-crowd": through_gateway(1000, 2, window=10),
    "gateway-routes": through_gateway(100, 2, window=100, idle_routes=1000),
    "mqtt-qos0": Scenario(PAIRED, PAIRED, "pairs"),
    "mqtt-qos1": Scenario(PAIRED, PAIRED, "pairs", durable=True),
    "mqtt-topics": Scenario(MANY_PAIRED, MANY_PAIRED, "pairs", window=100),
    "mqtt-websocket": Scenario(PAIRED, PAIRED, "pairs", websocket=True),
    "mqtt-fanout": Scenario(TICKER, Side("mqtt", 100, topic="prices"), "fanout", window=500),
    "mqtt-fanout-wide": Scenario(TICKER, Side("mqtt", 1000, topic="prices"), "fanout", window=500),
    "amqp-durable": through_queue("amqp", 8, durable=True),
    "amqp-encrypted": replace(through_queue("amqp", 8, durable=True), store="encrypted"),
    "amqp-jdbc": replace(through_queue("amqp", 8, durable=True), store="jdbc"),
    "amqp-transient": through_queue("amqp", 8, durable=False),
    "stomp-durable": through_queue("stomp", 8, durable=True),
    "cluster-durable": replace(through_queue("amqp", 8, durable=True), nodes=3),
    "openwire-durable": through_queue("openwire", 16, durable=True),
    "openwire-transient": through_queue("openwire", 2, durable=False),
    "xmpp-fanout": Scenario(Side("xmpp", 1, topic="prices"), Side("xmpp", 100, topic="prices"), "fanout", window=500),
    "slow-consumer": Scenario(TICKER, Side("mqtt", 10, topic="prices"), "fanout", window=500, stalled=True),
    "latency": through_gateway(1, 1, rate=500, figure="p99_ms"),
    "idle-connections": Scenario(receive=Side("mqtt", IDLE_CONNECTIONS, topic="idle/{}"), figure="kb_per_connection"),
    "startup": Scenario(figure="ready_ms"),
}
