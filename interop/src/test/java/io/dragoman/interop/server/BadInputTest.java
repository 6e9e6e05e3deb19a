package io.dragoman.interop.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input costs its own connection and one line of the log. The harness fails on any stack trace. */
class BadInputTest {
    private static final String MQTT_CONNECT = "100c 0004 4d515454 04 02 0000 0000";
    private static final String AMQP_HEADER = "414d5150 00010000";

    @RegisterExtension
    static final Broker BROKER = new Broker().config("[limits]\nhandshake_timeout = '3s'\nmax_message_size = '1MB'");

    private static int markers;
    private static int charactersSeen;

    @ParameterizedTest
    @CsvSource({
        "garbage, ff0001, its first bytes are ff 00 01",
        "half a header, 414d, hung up during its handshake",
        "half a CONNECT, 100c 0004 4d515454, mqtt connection",
        "half a PUBLISH, " + MQTT_CONNECT + " 3064 0001 61, mqtt connection",
        "an oversized PUBLISH, " + MQTT_CONNECT + " 30ffffff7f, mqtt connection",
        "half an AMQP frame, " + AMQP_HEADER + " 00000040 0200, amqp connection",
        "an oversized AMQP frame, " + AMQP_HEADER + " 7fffffff 02000000, amqp connection"
    })
    void aFaultIsOneLineThatNamesThePeer(String fault, String hex, String logged) {
        assertThat(linesAfter(bytes(hex))).as(fault).singleElement().asString().contains(logged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", MQTT_CONNECT, AMQP_HEADER, "414d5150 03010000"})
    void randomBytesCostOneConnection(String opening) {
        try (RawSocket bystander = Mqtt.connect(BROKER)) {
            for (int seed = 0; seed < 20; seed++) {
                byte[] noise = new byte[2000];
                new Random(seed).nextBytes(noise);
                assertThat(linesAfter(Mqtt.join(bytes(opening), noise)))
                        .as("seed %d", seed)
                        .hasSize(1);
            }
            Mqtt.assertServed(bystander);
        }
    }

    @Test
    void silenceIsClosedAndAConnectedClientIsNot() {
        try (RawSocket bystander = Mqtt.connect(BROKER);
                RawSocket silent = BROKER.socket()) {
            assertThat(silent.awaitClose()).isEmpty();
            assertThat(linesAbout(silent.localPort()))
                    .singleElement()
                    .asString()
                    .contains("it sent nothing within 3s");
            Mqtt.assertServed(bystander);
        }
    }

    @Test
    void aProbeAndAResetAreNotLogged() {
        assertThat(linesAfter(new byte[0])).isEmpty();

        RawSocket crashing = Mqtt.connect(BROKER);
        int port = crashing.localPort();
        crashing.reset();
        assertThat(linesAbout(port)).isEmpty();
    }

    @Test
    void aFloodOfFaultsBecomesACount() {
        try (Broker broker =
                new Broker().countingFloods().withoutLeakDetection().start()) {
            for (int i = 0; i < 100; i++) {
                try (RawSocket client = broker.socket().sendHex("ff0001")) {
                    client.awaitClose();
                }
            }
            broker.stop();

            assertThat(broker.log().lines()).hasSizeLessThan(100).anyMatch(line -> line.contains("Left out "));
        }
    }

    /** Connects, sends, hangs up, and gives what was logged about that client. */
    private static List<String> linesAfter(byte[] sent) {
        try (RawSocket client = BROKER.socket().send(sent)) {
            client.shutdownOutput();
            client.awaitClose();
            return linesAbout(client.localPort());
        }
    }

    /** Looks only at what is new since the last call, because ports are reused. */
    private static List<String> linesAbout(int port) {
        byte[] marker =
                ByteBuffer.allocate(5).put((byte) 0xEE).putInt(++markers).array();
        try (RawSocket client = BROKER.socket().send(marker)) {
            client.awaitClose();
            BROKER.awaitLog("its first bytes are " + HexFormat.ofDelimiter(" ").formatHex(marker));
        }
        String fresh = BROKER.log().substring(charactersSeen);
        charactersSeen += fresh.length();
        return fresh.lines()
                .filter(line -> line.contains("127.0.0.1:" + port + ":") && !line.contains("are ee 00"))
                .toList();
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
