package io.dragoman.interop.openwire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.jms.Jms;
import io.dragoman.interop.jms.JmsClient;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.BrokerInfo;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ControlCommand;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.ProducerAck;
import org.apache.activemq.command.Response;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.util.ByteSequence;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of bad input costs its own message or connection, and is told why. */
class BadInputTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().heap("96m").config("""
            [limits]
            max_message_size = "1MB"
            """);

    @RegisterExtension
    final Jms jms = new Jms(BROKER);

    private final ActiveMQQueue queue = new ActiveMQQueue(jms.name());
    private final Wire wire = new Wire(BROKER);

    @AfterEach
    void othersAreStillServed() throws JMSException {
        wire.close();
        assertThat(jms.drain(JmsClient.ACTIVEMQ_6, jms.name())).isEmpty();
    }

    static Stream<Command> commandsOfABroker() {
        ConnectionError error = new ConnectionError();
        error.setException(new IOException("from a client"));
        return Stream.of(
                new ExceptionResponse(new IOException("from a client")),
                error,
                new BrokerInfo(),
                new MessageDispatch(),
                new ControlCommand(),
                new ProducerAck());
    }

    @ParameterizedTest
    @MethodSource("commandsOfABroker")
    void aCommandThatOnlyBrokersSendClosesTheConnection(Command command) {
        wire.logIn().send(command);
        assertClosedBecause("may not send a command of type " + command.getDataStructureType());
    }

    @Test
    void onlyAClientThatFailsOverMaySendAResponse() {
        wire.logIn().send(new Response());
        assertClosedBecause("it was asked nothing");
    }

    @Test
    void aMessageBeforeTheLoginClosesTheConnection() {
        wire.send(wire.text(queue, 1, "too early"));
        assertClosedBecause("before logging in");
    }

    @Test
    void aSecondWireFormatClosesTheConnection() {
        wire.logIn().send(new WireFormatInfo());
        assertClosedBecause("a second WireFormatInfo");
    }

    @Test
    void anExceptionCannotBeHiddenInAMessage() {
        ActiveMQMessage message = wire.text(queue, 1, "x");
        message.setDataStructure(new ExceptionResponse(new IOException("hidden")));
        wire.logIn().send(message);
        assertClosedBecause("Unknown data type: 31");
    }

    @ParameterizedTest
    @CsvSource({
        "7fffffff, a frame has from 1",
        "ffffffff, not 4294967295",
        "00000000, not 0",
        "00000001 00, type 0",
        "00000003 040000, past the end of its frame",
        // A session's removal, whose id is a destination
        "00000014 0c 00000001 00 0164 01 000171 0000000000000000, names no connection",
        // A new session, likewise
        "0000000c 04 00000001 00 0164 01 000171, the wrong kind of structure",
        // A transaction id within a transaction id within another
        "0000001c 0c 00000001 00 016f 0000000000000001 016f 0000000000000001 016f, nest more than 2 deep"
    })
    void aMalformedFrameClosesTheConnection(String hex, String cause) {
        wire.logIn().socket().sendHex(hex);
        assertClosedBecause(cause);
    }

    @Test
    void aLargeFrameBeforeTheLoginIsNotAwaited() {
        wire.socket().sendHex("00100000");
        assertClosedBecause("from 1 to 65536 bytes");
    }

    @Test
    void aLengthBeyondItsFrameAllocatesNothing() {
        byte[] frame = wire.encode(wire.text(queue, 1, "needle"));
        int contentLength = new String(frame, ISO_8859_1).indexOf("needle") - 2 * Integer.BYTES;
        ByteBuffer.wrap(frame).putInt(contentLength, 2_000_000_000);
        wire.logIn().socket().send(frame);
        assertClosedBecause("ActiveMQTextMessage command is malformed");
    }

    @Test
    void anOverlongCompositeClosesTheConnection() {
        wire.logIn().send(wire.text(new ActiveMQQueue(String.join(",", Jms.numbers(257))), 1, "x"));
        assertClosedBecause("at most 256 parts");
    }

    @Test
    void aCompressedBombCostsOnlyItself() throws IOException {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (OutputStream zeros = new DeflaterOutputStream(deflated)) {
            for (int megabytes = 0; megabytes < 128; megabytes++) {
                zeros.write(new byte[1 << 20]);
            }
        }
        ActiveMQMessage bomb = holding(new ActiveMQTextMessage(), deflated.toByteArray());
        bomb.setCompressed(true);
        assertThat(wire.logIn().refusalOf(bomb)).hasMessageContaining("inflates to more than 1048576 bytes");
        wire.request(wire.producer());
    }

    @ParameterizedTest
    @CsvSource({
        "7fffffff 000161 00, past the end",
        "00000001 000161 0a 7fffffff, past the end",
        "00000001 000161 0d ffffff00, past the end",
        "00000001 000161 63, unknown type 99"
    })
    void aMalformedMapCostsOnlyItself(String hex, String cause) {
        byte[] content = HexFormat.of().parseHex(hex.replace(" ", ""));
        assertThat(wire.logIn().refusalOf(holding(new ActiveMQMapMessage(), content)))
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining(cause);
        wire.request(wire.producer());
    }

    @Test
    void deepPropertiesCostOnlyTheirMessage() {
        ActiveMQMessage message = wire.text(queue, 1, "x");
        message.setMarshalledProperties(
                new ByteSequence(HexFormat.of().parseHex("00000001000161" + "0c00000001".repeat(100_000))));
        assertThat(wire.logIn().refusalOf(message)).hasMessageContaining("nest at most 64 deep");
        wire.request(wire.producer());
    }

    private ActiveMQMessage holding(ActiveMQMessage message, byte[] content) {
        message.setContent(new ByteSequence(content));
        return wire.addressed(message, queue, 1);
    }

    private void assertClosedBecause(String cause) {
        assertThat(wire.awaitClose()).singleElement().asString().contains(cause);
        await().untilAsserted(() -> assertThat(BROKER.log().lines())
                .anyMatch(line -> line.contains(":" + wire.socket().localPort() + ":") && line.contains(cause)));
    }
}
