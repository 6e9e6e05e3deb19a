package io.dragoman.interop.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.KeepAliveInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;

/** For each protocol, the bytes of a client that behaves as no library would. Each character is one byte. */
enum Handmade {
    MQTT("\040\2\0\0") {
        @Override
        String greeting() {
            return "\020\014\0\4MQTT\4\2\0\0\0\0";
        }

        @Override
        String announcement(int bytes) {
            int length = bytes + 10;
            char[] digits = {
                (char) (length & 127 | 128),
                (char) (length >> 7 & 127 | 128),
                (char) (length >> 14 & 127 | 128),
                (char) (length >> 21)
            };
            return "\060" + new String(digits) + "\0\010$queue/q";
        }

        @Override
        String ping() {
            return "\300\0";
        }

        @Override
        String ending() {
            return "\340\0";
        }
    },

    STOMP("\0") {
        @Override
        String greeting() {
            return "CONNECT\naccept-version:1.2\n\n\0";
        }

        @Override
        String announcement(int bytes) {
            return "SEND\ndestination:/queue/q\ncontent-length:" + bytes + "\n\n";
        }

        @Override
        String ping() {
            return "BEGIN\ntransaction:t\nreceipt:r\n\n\0ABORT\ntransaction:t\n\n\0";
        }

        @Override
        String ending() {
            return "\0DISCONNECT\n\n\0";
        }
    },

    /** It is ready once a flow frame has brought credit. A message has no announced size, but more and more frames. */
    AMQP("\0S\023") {
        @Override
        String greeting() {
            return "AMQP\0\1\0\0" + frame("\0S\020\300\4\1\241\1c")
                    + frame("\0S\021\300\7\4@CR\144R\144")
                    + frame("\0S\022\300\025\012\241\1lCB@@@\0S\051\300\4\1\241\1q@@C");
        }

        @Override
        String announcement(int bytes) {
            return frame(TRANSFER + "\0Su\260" + number(bytes));
        }

        @Override
        String filler() {
            return frame(TRANSFER + super.filler());
        }

        @Override
        String ending() {
            return frame(TRANSFER.replace("AA", "AB"));
        }

        @Override
        String ping() {
            return frame("\0S\023\300\015\012CR\144CR\144@@@@@A");
        }

        private static String frame(String body) {
            return number(8 + body.length()) + "\2\0\0\0" + body;
        }
    },

    /** It is ready once the response to its login has come. */
    OPENWIRE("\036\0\0\0\0\0\0\0\0\7") {
        @Override
        String greeting() {
            WireFormatInfo offer = new WireFormatInfo();
            offer.setVersion(12);
            ConnectionInfo login = new ConnectionInfo(new ConnectionId("ID:" + UUID.randomUUID()));
            return encode(offer) + encode(login);
        }

        @Override
        String announcement(int bytes) {
            return number(bytes) + "\030";
        }

        @Override
        String ping() {
            return encode(new KeepAliveInfo());
        }

        private static String encode(Command command) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            command.setCommandId(7);
            command.setResponseRequired(true);
            try {
                new OpenWireFormat(12).marshal(command, new DataOutputStream(bytes));
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            return bytes.toString(ISO_8859_1);
        }
    },

    XMPP("</bind>") {
        @Override
        String greeting() {
            String header = "<stream:stream version='1.0' xmlns='jabber:client'"
                    + " xmlns:stream='http://etherx.jabber.org/streams'>";
            return header + "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='ANONYMOUS'/>" + header
                    + "<iq type='set' id='b'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>";
        }

        @Override
        String announcement(int bytes) {
            return "<message><body>";
        }

        @Override
        String ping() {
            return "<iq type='get' id='p'><ping xmlns='urn:xmpp:ping'/></iq>";
        }
    };

    static final int FILLER_BYTES = 1 << 16;

    private static final String TRANSFER = "\0S\024\300\011\6CC\240\1tCAA";

    /** What the broker's answer to the greeting holds. */
    final String welcome;

    Handmade(String welcome) {
        this.welcome = welcome;
    }

    /** All that it takes to be let in and to be allowed to send. */
    abstract String greeting();

    /** The start of a message to the queue {@code q}, whose body has this many bytes, two megabytes or more. */
    abstract String announcement(int bytes);

    /** The least that makes the broker answer. */
    abstract String ping();

    /** Carries {@link #FILLER_BYTES} of that body. */
    String filler() {
        return "x".repeat(FILLER_BYTES);
    }

    /** What follows that body: its end and, where that takes no answer, a goodbye. */
    String ending() {
        throw new UnsupportedOperationException(this + " announces no valid message");
    }

    private static String number(int value) {
        return new String(ByteBuffer.allocate(Integer.BYTES).putInt(value).array(), ISO_8859_1);
    }
}
