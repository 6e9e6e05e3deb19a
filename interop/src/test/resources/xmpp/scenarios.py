"""Drives the broker with slixmpp: scenarios.py PORT SCENARIO prints what the scenario saw."""

import asyncio
import sys
from xml.etree import ElementTree

import slixmpp

SERVICE = "pubsub.localhost"
PATIENCE_SECONDS = 60


class Client(slixmpp.ClientXMPP):
    def __init__(self, user):
        jid = f"{user}@localhost/python" if user else "localhost"
        super().__init__(jid, "secret", sasl_mech="PLAIN" if user else "ANONYMOUS")
        for extension in ("xep_0030", "xep_0045", "xep_0060", "xep_0198", "xep_0199"):
            self.register_plugin(extension)
        self["feature_mechanisms"].unencrypted_plain = True
        self.use_aiodns = False
        self.pubsub, self.inbox = self["xep_0060"], asyncio.Queue()
        for event in ("pubsub_publish", "pubsub_delete", "message"):
            self.add_event_handler(event, self.inbox.put_nowait)

    async def publish(self, node, *texts):
        for text in texts:
            await self.pubsub.publish(SERVICE, node, payload=ElementTree.fromstring(f"<t xmlns='urn:t'>{text}</t>"))

    async def next_item(self):
        return (await self.inbox.get())["pubsub_event"]["items"]["item"]["payload"].text


async def connect(user=None):
    client = Client(user)
    client.connect(("127.0.0.1", int(sys.argv[1])), force_starttls=False, disable_starttls=True)
    await client.wait_until("session_start", PATIENCE_SECONDS)
    client.send_presence()
    await client.get_roster()
    return client


async def discovery():
    client = await connect()
    await client["xep_0199"].send_ping("localhost")
    return sorted(str(item[0]) for item in (await client["xep_0030"].get_items("localhost"))["disco_items"]["items"])


async def last_item():
    client = await connect()
    node = (await client.pubsub.create_node(SERVICE, None))["pubsub"]["create"]["node"]
    await client.publish(node, "20", "21")
    fetched = (await client.pubsub.get_items(SERVICE, node, max_items=1))["pubsub"]["items"]["item"]["payload"].text
    await client.pubsub.subscribe(SERVICE, node)
    pushed = await client.next_item()
    await client.pubsub.delete_node(SERVICE, node)
    return [fetched, pushed, "deleted" if (await client.inbox.get())["pubsub_event"]["delete"]["node"] == node else ""]


async def durable():
    dave = await connect("dave")
    await dave.pubsub.subscribe(SERVICE, "kept", bare=True)
    await dave.disconnect()
    await (await connect()).publish("kept", "1", "2")
    dave = await connect("dave")
    return [await dave.next_item(), await dave.next_item()]


async def queue():
    first, second = await connect(), await connect()
    await second.publish("queue://jobs", "1", "2")
    await first.pubsub.subscribe(SERVICE, "queue://jobs", bare=False)
    seen = [await first.next_item(), await first.next_item()]
    first["xep_0198"].send_ack()
    await first.disconnect()
    await second.publish("queue://jobs", "acknowledged")
    await second.pubsub.subscribe(SERVICE, "queue://jobs", bare=False)
    return seen + [await second.next_item()]


async def room():
    alice, bob, name = await connect(), await connect(), slixmpp.JID("lobby@topics.localhost")
    await alice["xep_0045"].join_muc_wait(name, "alice")
    await bob["xep_0045"].join_muc_wait(name, "bob")
    alice.send_message(name, "hello", mtype="groupchat")
    return sorted(bob["xep_0045"].get_roster(name)) + [(await bob.inbox.get())["body"]]


async def chat():
    alice, bob = await connect("alice"), await connect("bob")
    alice.send_message("bob@localhost", "hello", mtype="chat")
    message = await bob.inbox.get()
    return [str(message["from"]), message["body"]]


if __name__ == "__main__":
    print(*asyncio.run(asyncio.wait_for(globals()[sys.argv[2]](), PATIENCE_SECONDS)))
