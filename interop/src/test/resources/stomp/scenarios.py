"""Usage: scenarios.py HOST PORT VERSION. Runs each scenario with stomp.py and prints what it saw."""

import queue
import sys
import uuid

import stomp

HOST, PORT, VERSION = sys.argv[1:]
PATIENCE_SECONDS = 30
CONNECTIONS = {"1.0": stomp.Connection10, "1.1": stomp.Connection11, "1.2": stomp.Connection12}


class Client(stomp.ConnectionListener):
    def __init__(self, **headers):
        self.messages, self.answers = queue.Queue(), queue.Queue()
        self.on_message = self.messages.put
        self.on_connected = self.on_receipt = self.on_error = self.answers.put
        self.stomp = CONNECTIONS[VERSION]([(HOST, int(PORT))], auto_decode=False)
        self.stomp.set_listener("", self)
        self.stomp.connect("guest", "pass:word", headers=headers)
        self.greeting = self.answer()

    def answer(self):
        return self.answers.get(timeout=PATIENCE_SECONDS)

    def call(self, method, *arguments, **keywords):
        getattr(self.stomp, method)(*arguments, receipt=uuid.uuid4().hex, **keywords)
        answer = self.answer()
        assert answer.cmd == "RECEIPT", answer
        return self

    def subscribe(self, destination, **keywords):
        return self.call("subscribe", destination, id="s", **keywords)

    def message(self):
        return self.messages.get(timeout=PATIENCE_SECONDS)

    def texts(self, count):
        return [self.message().body.decode() for _ in range(count)]

    def ack(self, message):
        headers = message.headers
        names = {"1.0": ["message-id"], "1.1": ["message-id", "subscription"], "1.2": ["ack"]}[VERSION]
        return self.call("ack", *(headers[name] for name in names))


def version(_):
    return [Client().greeting.headers["version"]]


def headers(name):
    sent = {"größe": "温度: 🌡" if VERSION == "1.0" else "温度: 🌡\n\\n"}
    client = Client().subscribe(f"/topic/{name}").call("send", f"/topic/{name}", "x", headers=sent)
    return [client.message().headers["größe"] == sent["größe"]]


def binary(name):
    body = bytes(range(256)) * 1000
    return [Client().subscribe(f"/queue/{name}").call("send", f"/queue/{name}", body).message().body == body]


def acknowledgement(name):
    client = Client().subscribe(f"/queue/{name}", ack="client")
    for body in "abc":
        client.call("send", f"/queue/{name}", body)
    client.ack([client.message() for _ in range(3)][1]).call("disconnect")
    return Client().subscribe(f"/queue/{name}").call("send", f"/queue/{name}", "marker").texts(2)


def transaction(name):
    client = Client().subscribe(f"/queue/{name}")
    for body, ending in (("dropped", "abort"), ("kept", "commit")):
        client.call("begin", "t").call("send", f"/queue/{name}", body, transaction="t").call(ending, "t")
    return client.call("send", f"/queue/{name}", "marker").texts(2)


def durable(name):
    def attach():
        return Client(**{"client-id": name}).subscribe(f"/topic/{name}", headers={"activemq.subscriptionName": "n"})

    attach().call("disconnect")
    Client().call("send", f"/topic/{name}", "away", persistent="true")
    return attach().texts(1)


def reply(name):
    service, requester = Client().subscribe(f"/queue/{name}"), Client().subscribe("/temp-queue/replies")
    requester.call("send", f"/queue/{name}", "ping", headers={"reply-to": "/temp-queue/replies", "correlation-id": 17})
    request = service.message().headers
    service.call("send", request["reply-to"], "pong", headers={"correlation-id": request["correlation-id"]})
    answer = requester.message()
    return [answer.body.decode(), answer.headers["correlation-id"]]


def error(_):
    client = Client()
    client.stomp.commit("none")
    return [client.answer().headers["message"]]


for scenario in (version, headers, binary, acknowledgement, transaction, durable, reply, error):
    print(scenario.__name__, *scenario(uuid.uuid4().hex))
