"""Usage: scenarios.py HOST:PORT SCENARIO. Runs one scenario with Qpid Proton and prints what it saw."""

import sys
import uuid

import proton
from proton import Delivery, Message
from proton.handlers import TransactionHandler
from proton.reactor import Container, Copy, DurableSubscription, Selector
from proton.utils import BlockingConnection, LinkDetached

HOST, NAME = sys.argv[1:]


def connect(**options):
    return BlockingConnection(HOST, timeout=30, **options)


def send(address, *messages):
    connection = connect()
    sender = connection.create_sender(address)
    for message in messages:
        sender.send(message)
    connection.close()


def types():
    values = [proton.byte(-1), proton.ubyte(1), proton.ushort(1), proton.uint(1), proton.ulong(2**63),
              proton.float32(1.5), proton.char("x"), proton.symbol("s"), proton.timestamp(5), uuid.uuid4(), b"\0\xff",
              proton.decimal32(7)]
    send(NAME, Message({"nested": [None]}, properties={str(n): value for n, value in enumerate(values)}))
    got = connect().create_receiver(NAME).receive()
    return [type(value).__name__ for value in [*got.properties.values(), got.body]]


def large():
    body = bytes(range(250)) * 12_000
    send(NAME, Message(body, inferred=True))
    got = connect(max_frame_size=512, sasl_enabled=False).create_receiver(NAME).receive().body
    return len(got), got == body


def outcomes():
    send(NAME, Message("x"))
    connection = connect()
    receiver = connection.create_receiver(NAME)
    for outcome in (Delivery.RELEASED, Delivery.MODIFIED, Delivery.REJECTED):
        yield receiver.receive().delivery_count
        receiver.fetcher.unsettled[0].local.failed = True
        receiver.settle(outcome)
    yield connection.create_receiver("DLQ").receive().properties["dragoman_source"]


def selector():
    send(NAME, *[Message(colour, properties={"colour": colour}) for colour in ("red", "blue")])
    yield connect().create_receiver(NAME, options=Selector("colour = 'blue'")).receive().body
    try:
        connect().create_receiver(NAME, options=Selector("colour =")).receive()
    except LinkDetached as refusal:
        yield refusal.condition


def browse():
    send(NAME, Message("a"))
    return [connect().create_receiver(NAME, options=options).receive().body for options in (Copy(), None)]


def durable():
    def subscribe():
        container = Container()
        container.container_id = NAME
        connection = connect(container=container)
        return connection, connection.create_receiver("/topic/news", name="sub", options=DurableSubscription())

    connection, receiver = subscribe()
    receiver.link.detach()
    connection.create_sender("round.trip")
    send("topic://news", Message("away"))
    return [subscribe()[1].receive().body]


class Steps(TransactionHandler):
    done = 0

    def on_transaction_declared(self, event):
        self.done += 1

    on_transaction_committed = on_transaction_aborted = on_transaction_declared


def transactions():
    send("tx.in", Message("taken"), Message("kept"))
    connection, steps = connect(), Steps()
    receiver, sender = connection.create_receiver("tx.in", credit=0), connection.create_sender("tx.out")
    for commit in (True, False):
        transaction = connection.container.declare_transaction(connection.conn, handler=steps)
        connection.wait(lambda: steps.done % 2 == 1)
        receiver.receive()
        transaction.accept(receiver.fetcher.unsettled.popleft())
        sent = transaction.send(sender.link, Message("out" if commit else "aborted"))
        connection.wait(lambda: sent.remote_state)
        transaction.discharge(failed=not commit)
        connection.wait(lambda: steps.done % 2 == 0)
    connection.close()
    send("tx.out", Message("marker"))
    out = connect().create_receiver("tx.out")
    return out.receive().body, connect().create_receiver("tx.in").receive().body, out.receive().body


print(*globals()[NAME]())
