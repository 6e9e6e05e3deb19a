package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.stomp.Peer.Frame;
import io.dragoman.interop.support.Broker;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mistake gets an ERROR frame that names it, and a close. An endless frame gets them without ever ending. */
class BadInputTest {
    private static final String SEND = "SEND\ndestination:/queue/bad\n";
    private static final String SUBSCRIBE = "SUBSCRIBE\nid:s\ndestination:/topic/t\n";
    private static final String BEGIN = "BEGIN\ntransaction:t\n\n\0";

    @RegisterExtension
    static final Broker BROKER = new Broker().config("[limits]\nmax_message_size = \"64KB\"");

    @RegisterExtension
    final Peers peers = new Peers(BROKER);

    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake("SHOUT\n\n\0", "unknown command \"SHOUT\""),
                mistake("MESSAGE\n\n\0", "unknown command \"MESSAGE\""),
                mistake("CONNECT\n\n\0", "already connected"),
                mistake("SEND\n\nx\0", "SEND needs the header destination"),
                mistake("SEND\ndestination:/queue/\n\n\0", "an address needs a name"),
                mistake("SEND\ndestination:" + "q,".repeat(256) + "q\n\n\0", "at most 256 parts"),
                mistake(SEND + "\0", "before the blank line"),
                mistake(SEND + "no colon\n\n\0", "\"no colon\" is not name:value"),
                mistake(SEND + "k:\\t\n\n\0", "the escape \"\\t\" is undefined"),
                mistake(SEND + "k:v\\\n\n\0", "the escape \"\\\" is undefined"),
                mistake(SEND + "content-length:1\n\nxyz\0", "content-length of 1 is wrong"),
                mistake(SEND + "content-length:3\n\nx\0" + SEND + "\n\0", "content-length of 3 is wrong"),
                mistake(SEND + "content-length:-1\n\n\0", "content-length must be at least 0"),
                mistake(SEND + "content-length:one\n\nx\0", "content-length must be a whole number"),
                mistake(SEND + "content-length:" + "9".repeat(20) + "\n\n", "content-length must be a whole number"),
                mistake(SEND + "content-length:4294967297\n\nx\0", "max_message_size"),
                mistake(SEND + "persistent:yes\n\n\0", "persistent must be true or false"),
                mistake(SEND + "expires:soon\n\n\0", "expires must be a whole number"),
                mistake(SEND + "amq-msg-type:map\n\n\0", "amq-msg-type must be text or bytes"),
                mistake(SEND + "AMQ_SCHEDULED_REPEAT:3\n\n\0", "not supported"),
                mistake(SEND + "transaction:none\n\n\0", "unknown transaction \"none\""),
                mistake("COMMIT\ntransaction:none\n\n\0", "unknown transaction \"none\""),
                mistake("ABORT\ntransaction:none\n\n\0", "unknown transaction \"none\""),
                mistake(BEGIN + BEGIN, "\"t\" is already open"),
                mistake("BEGIN\ntransaction:" + "t".repeat(1025) + "\n\n\0", "at most 1024 characters"),
                mistake("UNSUBSCRIBE\nid:none\n\n\0", "unknown subscription \"none\""),
                mistake("ACK\nid:1\n\n\0", "no MESSAGE had the ack header \"1\""),
                mistake("NACK\n\n\0", "NACK needs the header id"),
                mistake("SUBSCRIBE\ndestination:/topic/t\n\n\0", "SUBSCRIBE needs the header id"),
                mistake("SUBSCRIBE\nid:s\ndestination:/topic/a.>.b\n\n\0", "may only be the last segment"),
                mistake("SUBSCRIBE\nid:s\ndestination:/queue/q\nsubscription-name:n\n\n\0", "reads one topic"),
                mistake(SUBSCRIBE + "\n\0" + SUBSCRIBE + "\n\0", "\"s\" already exists"),
                mistake(SUBSCRIBE + "ack:never\n\n\0", "ack must be auto, client or client-individual"),
                mistake(SUBSCRIBE + "browser:true\n\n\0", "only a queue"),
                mistake(SUBSCRIBE + "shared:true\n\n\0", "needs the header subscription-name"),
                mistake(SUBSCRIBE + "activemq.subscriptionName:n\n\n\0", "needs a client-id"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsNamedAndSendsNothing(String input, String cause) {
        Peer peer = peers.connect();

        peer.socket().sendText(input + SEND + "\nafter the mistake\0");

        assertThat(peer.error().body()).contains(cause);
        assertThat(peers.drain("/queue/bad")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"SEND, dragoman_delay:soon, dragoman_delay", "SUBSCRIBE, selector:a = = 1, selector"})
    void whatTheBrokerRefusesIsNamedWithItsReceipt(String command, String header, String cause) {
        Frame error = peers.connect()
                .write(command, "", header, "id:s", "destination:" + peers.queue, "receipt:7")
                .error();

        assertThat(error.body()).contains(cause);
        assertThat(error.header("receipt-id")).isEqualTo("7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND    | destination:/queue/q | the first frame must be CONNECT
            CONNECT | accept-version:2.0   | one of 1.0,1.1,1.2
            STOMP   | heart-beat:often     | heart-beat must be two numbers
            """)
    void aBadOpeningIsNamed(String command, String header, String cause) {
        Frame error =
                peers.open().write(command, "", header, "accept-version:1.2").error();

        assertThat(error.body()).contains(cause);
        assertThat(error.header("version")).isEqualTo("1.0,1.1,1.2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.0", "1.1"})
    void anOlderClientCannotAcknowledgeWhatItNeverGot(String version) {
        Peer peer = peers.connectAs(version).write("ACK", "", "subscription:none", "message-id:m", "receipt:7");

        Frame error = peer.error();

        assertThat(error.body()).contains("no message \"m\" awaits an acknowledgement");
        assertThat(error.header("receipt-id")).isEqualTo("7");
    }

    @Test
    void headersMustBeUtf8() {
        Peer peer = peers.connect();

        peer.socket().send((SEND + "k:é\n\n\0").getBytes(StandardCharsets.ISO_8859_1));

        assertThat(peer.error().body()).contains("UTF-8");
    }

    static Stream<Arguments> endlessFrames() {
        return Stream.of(
                Arguments.of("", "S", "at most 524288 bytes"),
                Arguments.of(SEND + "k:", "v", "at most 524288 bytes"),
                Arguments.of(SEND, "k:v\n", "at most 1024 headers"),
                Arguments.of(SEND + "\n", "x", "max_message_size"),
                Arguments.of("ACK\nid:1\n\n", "x", "the body of ACK has at most"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("endlessFrames")
    void anEndlessFrameCostsOnlyItsConnection(String start, String filler, String cause) {
        Peer bystander = peers.connect().subscribe(peers.topic);
        Peer peer = peers.connect();
        byte[] megabyte = filler.repeat((1 << 20) / filler.length()).getBytes(StandardCharsets.UTF_8);

        peer.socket().sendText(start).send(megabyte);

        assertThat(peer.error().body()).contains(cause);
        assertThat(bystander.bodiesUpToMarker(peers.topic)).isEmpty();
    }

    @Test
    void aClientThatPromisedHeartBeatsAndFallsSilentIsToldSo() {
        Peer peer = peers.connect("heart-beat:500,500");

        assertThat(peer.socket().readByte()).isEqualTo('\n');
        assertThat(peer.error().body()).contains("no frame or heart-beat arrived");
    }

    private static Arguments mistake(String input, String cause) {
        return Arguments.of(input, cause);
    }
}
