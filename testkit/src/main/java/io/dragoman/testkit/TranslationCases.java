package io.dragoman.testkit;

import static io.dragoman.testkit.Trial.message;
import static io.dragoman.testkit.Trial.text;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.server.Inbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A message means the same to other protocols, in both directions. */
interface TranslationCases {
    /** Text is unchanged, whatever its script. */
    @Test
    default void textCrosses(Trial trial) throws Exception {
        Body body = Body.text("Grüße, 世界 \uD83C\uDF0D <&> \"a:b\" \\n");
        cross(trial, message -> message.body(body), message -> message.body().content());
    }

    /** Every value of a byte is unchanged. */
    @Test
    default void bytesCross(Trial trial) throws Exception {
        trial.needs(Feature.BINARY_BODIES);
        byte[] all = new byte[256];
        for (int i = 0; i < all.length; i++) {
            all[i] = (byte) i;
        }
        cross(
                trial,
                message -> message.body(Body.bytes(Bytes.wrap(all))),
                message -> message.body().content());
    }

    /** An empty body is a message too. */
    @Test
    default void anEmptyBodyCrosses(Trial trial) throws Exception {
        cross(
                trial,
                message -> message.body(Body.text("")),
                message -> message.body().content());
    }

    /** The largest body is unchanged. */
    @Test
    default void aLargeBodyCrosses(Trial trial) throws Exception {
        StringBuilder text = new StringBuilder();
        new Random(1).ints(trial.rig.suite.maxBodyBytes(), 'a', 'z').forEach(text::appendCodePoint);
        Body body = Body.text(text.toString());
        cross(
                trial,
                message -> message.body(body),
                message -> List.of(text(message).length(), text(message).hashCode()));
    }

    /** Text stays text, and bytes stay bytes even if they could be read as text. */
    @Test
    default void theKindOfABodyCrosses(Trial trial) throws Exception {
        trial.needs(Feature.BODY_KINDS);
        for (Body body : List.of(Body.text("abc"), Body.bytes(Bytes.utf8("abc")))) {
            cross(
                    trial,
                    message -> message.body(body),
                    message -> message.body().kind());
        }
    }

    /** Properties keep their names and values. A protocol may add its own. */
    @Test
    default void propertiesCross(Trial trial) throws Exception {
        trial.needs(Feature.PROPERTIES);
        List<Property> properties = List.of(Property.untyped("site", "north: gate 7"), Property.untyped("Level", "3"));
        cross(
                trial,
                message -> message.properties(properties),
                message -> message.properties().stream()
                        .filter(property -> Set.of("site", "Level").contains(property.name()))
                        .map(property -> property.name() + "=" + property.text())
                        .sorted()
                        .toList());
    }

    /** The content type is unchanged. */
    @Test
    default void theContentTypeCrosses(Trial trial) throws Exception {
        trial.needs(Feature.CONTENT_TYPE);
        cross(trial, message -> message.body(Body.text("{}")).contentType("application/json"), Message::contentType);
    }

    /** The reply address names the same destination. */
    @Test
    default void theReplyAddressCrosses(Trial trial) throws Exception {
        trial.needs(Feature.REPLY_ADDRESS);
        Address answers = trial.destination();
        cross(trial, message -> message.replyTo(answers), Message::replyTo);
    }

    /** The correlation value is unchanged. */
    @Test
    default void theCorrelationCrosses(Trial trial) throws Exception {
        trial.needs(Feature.CORRELATION);
        cross(trial, message -> message.correlation(Identifier.fromText("order-17")), Message::correlation);
    }

    /** A map arrives as one, or as JSON. */
    @Test
    default void aMapArrivesWhole(Trial trial) throws Exception {
        Address destination = trial.destination();
        Peer peer = trial.subscriber(destination);

        trial.other.send(
                Message.to(destination).body(Body.map(Map.of("degrees", 21))).build());

        assertEquals("{\"degrees\":21}", text(peer.take()));
    }

    /** A message that is hard to carry arrives whole or is dead-lettered. It neither blocks its queue nor forges a frame. */
    @Test
    default void anAwkwardMessageArrivesWholeOrIsDeadLettered(Trial trial) throws Exception {
        Address queue = trial.queue();
        Address deadLetters = Address.queue("DLQ");
        String awkward = "a\r\nb\n\nc\0d: e]]></f>";
        List<Message> messages = List.of(
                message(queue, awkward).build(),
                message(queue, "")
                        .body(Body.bytes(Bytes.wrap(new byte[] {-1, 0, -64})))
                        .build(),
                message(queue, "value")
                        .properties(List.of(Property.typed("p", awkward)))
                        .build(),
                message(queue, "name")
                        .properties(List.of(Property.typed(awkward, "v")))
                        .build(),
                message(queue, "type").contentType(awkward).build(),
                message(queue, "reply").replyTo(Address.topic("a b+#\r\n*")).build(),
                message(queue, "correlation")
                        .correlation(Identifier.fromText(awkward))
                        .build());
        Inbox givenUp = trial.inbox(deadLetters);
        Peer peer = trial.subscriber(queue);

        trial.other.sendAll(messages);
        trial.send(queue, List.of("last"));

        List<Bytes> accountedFor = new ArrayList<>();
        for (Message next = peer.take(); !text(next).equals("last"); next = peer.take()) {
            accountedFor.add(next.body().content());
        }
        trial.await("the queue to be empty", () -> trial.count(queue, "depth") == 0);
        for (Message dead : trial.takeAll(givenUp, deadLetters)) {
            Property source = dead.property(Property.SOURCE);
            if (source != null && source.text().equals(queue.toString())) {
                accountedFor.add(dead.body().content());
            }
        }
        assertEquals(
                messages.stream()
                        .map(message -> message.body().content())
                        .sorted()
                        .toList(),
                accountedFor.stream().sorted().toList(),
                "the bodies that arrived or were dead-lettered");
    }

    /** Sends a message to another protocol's client and from one, and compares one aspect of it. */
    private static void cross(
            Trial trial, UnaryOperator<Message.Builder> fields, Function<Message, @Nullable Object> aspect)
            throws Exception {
        if (trial.has(Feature.SENDING)) {
            Message sent = fields.apply(message(trial.destination(), "x")).build();
            Inbox inbox = trial.inbox(sent.address());
            trial.connect().send(sent);
            assertEquals(aspect.apply(sent), aspect.apply(trial.take(inbox)), "from the client");
        }
        if (trial.has(Feature.RECEIVING) || !trial.has(Feature.SENDING)) {
            Message sent = fields.apply(message(trial.destination(), "x")).build();
            Peer peer = trial.subscriber(sent.address());
            trial.other.send(sent);
            assertEquals(aspect.apply(sent), aspect.apply(peer.take()), "to the client");
        }
    }
}
