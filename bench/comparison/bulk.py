"""A STOMP client that moves numbered, persistent messages in bulk."""

import re
import socket
import time

BODY_BYTES = 256
BATCH = 500
PATIENCE_SECONDS = 60
PADDING = b"." * (BODY_BYTES - 11)
NUMBER = re.compile(rb"\n\n#(\d{10})\.{%d}\0" % len(PADDING))


def sending(destination: bytes, number: int, more_headers: bytes = b"") -> bytes:
    return b"SEND\ndestination:%b\npersistent:true\n%b\n#%010d%b\0" % (destination, more_headers, number, PADDING)


class Client:
    def __init__(self, port: int, name: str = "bulk") -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.partial = b""
        self.socket.sendall(b"CONNECT\naccept-version:1.2\nhost:localhost\nclient-id:%b\n\n\0" % name.encode())
        self.read()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def read(self) -> bytes:
        """One or more whole frames."""
        while True:
            more = self.socket.recv(1 << 20)
            if not more:
                raise RuntimeError("the broker closed the connection")
            frames, end, self.partial = (self.partial + more).rpartition(b"\0")
            if b"ERROR\n" in frames:
                raise RuntimeError(" ".join(frames[frames.index(b"ERROR\n"):][:200].decode(errors="replace").split()))
            if end:
                return frames + end

    def request(self, frames: list[bytes]) -> bytes:
        """Asks for a receipt on the last frame, and returns all that came up to it."""
        self.socket.sendall(b"".join(frames[:-1]) + frames[-1].replace(b"\n", b"\nreceipt:r\n", 1))
        answer = self.read()
        while b"RECEIPT\n" not in answer:
            answer += self.read()
        return answer

    def fill(self, queue: bytes, count: int, limit_seconds: float) -> int:
        """Sends in transactions, with four unconfirmed. Returns how many the broker took in time."""
        deadline, sent, confirmed = time.monotonic() + limit_seconds, 0, 0
        try:
            while confirmed < sent or (sent < count and time.monotonic() < deadline):
                if sent < count and sent - confirmed < 4 * BATCH and time.monotonic() < deadline:
                    name = b"transaction:t%d\n" % sent
                    sends = b"".join([sending(queue, number, name) for number in range(sent, sent + BATCH)])
                    self.socket.sendall(b"BEGIN\n%b\n\0%bCOMMIT\n%breceipt:r\n\n\0" % (name, sends, name))
                    sent += BATCH
                else:
                    confirmed += BATCH * self.read().count(b"RECEIPT\n")
        except TimeoutError:  # it holds no more
            pass
        return confirmed

    def drain(self, queue: bytes, count: int, limit_seconds: float) -> int:
        """Takes the messages numbered from 0, and fails on any out of place. Returns how many came in time."""
        deadline, taken = time.monotonic() + limit_seconds, 0
        self.socket.sendall(b"SUBSCRIBE\nid:s\nack:client\ndestination:%b\n\n\0" % queue)
        while taken < count and time.monotonic() < deadline:
            frames = self.read()
            numbers = list(map(int, NUMBER.findall(frames)))
            if numbers != list(range(taken, taken + frames.count(b"\0"))):
                raise RuntimeError(f"a message after number {taken} is missing, repeated or damaged")
            taken += len(numbers)
            start = frames.rindex(b"\nack:") + len(b"\nack:")
            self.socket.sendall(b"ACK\nid:%b\n\n\0" % frames[start:frames.index(b"\n", start)])
        self.request([b"UNSUBSCRIBE\nid:s\n\n\0"])
        return taken

    def expect(self, subscriptions: list[bytes], numbers: range) -> None:
        """Subscribes, and waits for exactly these messages."""
        arrived = NUMBER.findall(self.request(subscriptions))
        while len(arrived) < len(numbers):
            arrived += NUMBER.findall(self.read())
        if sorted(map(int, arrived)) != list(numbers):
            raise RuntimeError(f"a message in {numbers} is missing or repeated")
