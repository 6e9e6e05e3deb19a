package io.dragoman.microbench;

import static io.dragoman.microbench.Timed.BATCH;
import static io.dragoman.microbench.Timed.BODY;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.amqp.AmqpProtocol;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.mqtt.MqttProtocol;
import io.dragoman.openwire.OpenWireProtocol;
import io.dragoman.stomp.StompProtocol;
import io.dragoman.xmpp.XmppProtocol;
import java.util.function.Supplier;

/** A protocol, and what its client says in {@link CodecBenchmark}. */
public enum Speaker {
    MQTT(MqttProtocol::new, Speaker::mqtt),
    AMQP(AmqpProtocol::new, AmqpLines::compose),
    STOMP(StompProtocol::new, Speaker::stomp),
    OPENWIRE(OpenWireProtocol::new, OpenWireLines::compose),
    XMPP(XmppProtocol::new, Speaker::xmpp);

    /**
     * The bytes of one connection.
     *
     * @param opening logs in, and gets ready to send a batch to the queue {@code q} and to receive one from it
     */
    record Lines(byte[] opening, byte[] sends) {}

    private final Supplier<Protocol> protocol;
    private final Supplier<Lines> lines;

    Speaker(Supplier<Protocol> protocol, Supplier<Lines> lines) {
        this.protocol = protocol;
        this.lines = lines;
    }

    Protocol protocol() {
        return protocol.get();
    }

    Lines lines() {
        return lines.get();
    }

    private static Lines mqtt() {
        String queue = "\0\10$queue/q";
        int size = queue.length() + BODY.length();
        return repeating(
                "\20\15\0\4MQTT\4\2\0\0\0\1c" + "\202\15\0\1" + queue + "\0",
                "\60" + (char) (size & 0x7F | 0x80) + (char) (size >> 7) + queue + BODY);
    }

    private static Lines stomp() {
        return repeating(
                "CONNECT\naccept-version:1.2\n\n\0SUBSCRIBE\nid:s\ndestination:/queue/q\n\n\0",
                "SEND\ndestination:/queue/q\ncontent-length:" + BODY.length() + "\n\n" + BODY + "\0");
    }

    private static Lines xmpp() {
        String open =
                "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams' version='1.0'>";
        String request = "<iq type='set' id='1' to='pubsub.localhost'>"
                + "<pubsub xmlns='http://jabber.org/protocol/pubsub'>%s</pubsub></iq>";
        return repeating(
                open + "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>AHUAcA==</auth>" + open
                        + "<iq type='set' id='b'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'><resource>r</resource>"
                        + "</bind></iq>" + request.formatted("<subscribe node='queue://q' jid='u@localhost/r'/>"),
                request.formatted("<publish node='queue://q'><item><message xmlns='urn:dragoman:0'><body>" + BODY
                        + "</body></message></item></publish>"));
    }

    private static Lines repeating(String opening, String send) {
        return new Lines(opening.getBytes(ISO_8859_1), send.repeat(BATCH).getBytes(ISO_8859_1));
    }
}
