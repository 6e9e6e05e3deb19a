package io.dragoman.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.Protocol.Recognition;
import io.dragoman.server.Inbox;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Bad input costs its own connection and nothing else. It is made from what a real client sent. */
interface BadInputCases {
    /** The plugin claims its own clients however few bytes have come, and no client of a bundled protocol. */
    @Test
    default void onlyItsOwnClientsAreRecognized(Trial trial) throws Exception {
        trial.needsStream();
        Protocol protocol = trial.rig.protocol;
        Map<String, String> greetings = Map.of(
                "amqp", "AMQP\3\1\0\0",
                "mqtt", "\20\15\0\4MQTT\4\2\0\74\0\1c",
                "openwire", "\0\0\1\122\1ActiveMQ\0\0\0\14\1",
                "stomp", "STOMP\naccept-version:1.2\nhost:localhost\n\n\0",
                "xmpp", "<?xml version='1.0'?><stream:stream to='localhost' version='1.0'>");
        greetings.forEach((name, greeting) -> {
            if (!name.equals(protocol.name())) {
                assertEquals(
                        Recognition.NOT_MINE,
                        recognize(protocol, greeting.getBytes(ISO_8859_1)),
                        "a client of " + name);
            }
        });
        if (!protocol.speaksFirst()) {
            assertEquals(Recognition.MINE, recognize(protocol, new Conversation(trial).bytes()), "its own client");
        }
    }

    /** A conversation that is cut short anywhere sends no part of a message. */
    @Test
    default void inputThatIsCutShortIsHarmless(Trial trial) throws Exception {
        Conversation conversation = new Conversation(trial);
        byte[] whole = conversation.bytes();
        Peer bystander = trial.connect();

        // The message is at the end, so the cuts are closest there.
        for (int missing = 1; missing < whole.length; missing += 1 + missing / 16) {
            conversation.replay(Arrays.copyOf(whole, whole.length - missing));
        }

        trial.exchange(bystander);
        if (!trial.rig.overUdp()) { // A datagram that is shorter may well be another valid one.
            conversation.arrivals().forEach(text -> assertEquals(Conversation.TEXT, text, "a message that was cut"));
        }
    }

    /** With random bytes changed, a conversation is served or refused, and the plugin does not throw. */
    @Test
    default void corruptInputIsHarmless(Trial trial) throws Exception {
        Conversation conversation = new Conversation(trial);
        Peer bystander = trial.connect();
        byte[] telling = {0, 1, -1, Byte.MAX_VALUE, Byte.MIN_VALUE, ' ', '\n', '-', '9'};
        Random random = new Random(1);

        for (int round = Integer.getInteger("dragoman.conformance.rounds", 100); round > 0; round--) {
            byte[] bytes = conversation.bytes();
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                int value = random.nextBoolean() ? telling[random.nextInt(telling.length)] : random.nextInt();
                bytes[random.nextInt(bytes.length)] = (byte) value;
            }
            recognize(trial.rig.protocol, bytes); // The host would only log a fault in this.
            conversation.replay(bytes);
        }

        trial.exchange(bystander);
    }

    /** A frame that never ends is not collected for ever. */
    @Test
    default void anEndlessFrameEndsItsConnection(Trial trial) throws Exception {
        trial.needsStream();
        Conversation conversation = new Conversation(trial);
        byte[] start = conversation.bytes();
        byte[] endless = Arrays.copyOf(start, start.length + 3 * Rig.MAX_MESSAGE_BYTES);
        Arrays.fill(endless, start.length, endless.length, (byte) 'x');

        conversation.replayStream(endless, false);
    }

    /** A message over the broker's limit is not taken. */
    @Test
    default void anOversizedMessageIsRefused(Trial trial) throws Exception {
        trial.needs(Feature.SENDING, Feature.CONFIRMATION);
        Address destination = trial.destination();
        Inbox inbox = trial.inbox(destination);
        Peer peer = trial.connect();
        List<String> oversized = List.of("x".repeat(Rig.MAX_MESSAGE_BYTES * 3 / 2));

        assertThrows(Exception.class, () -> peer.send(destination, oversized), "an oversized message was confirmed");

        assertEquals(0, trial.takeAll(inbox, destination).size(), "messages that were taken");
    }

    /** Asks as the host does, with one more byte each time. */
    private static Recognition recognize(Protocol protocol, byte[] bytes) {
        Recognition answer = Recognition.NEED_MORE;
        for (int length = 1; length <= bytes.length && answer == Recognition.NEED_MORE; length++) {
            answer = protocol.recognize(Unpooled.wrappedBuffer(bytes, 0, length));
        }
        return answer;
    }
}
