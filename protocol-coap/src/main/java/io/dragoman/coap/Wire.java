package io.dragoman.coap;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.DatagramProtocol;
import java.util.Objects;
import java.util.function.Consumer;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.CoAPMessageFormatException;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.jspecify.annotations.Nullable;

/** Turns datagrams into Californium's messages and back. It has no state. */
final class Wire {
    private static final UdpDataParser PARSER = new UdpDataParser(true, StandardOptionRegistry.STANDARD_OPTIONS);
    private static final UdpDataSerializer SERIALIZER = new UdpDataSerializer();

    private static final int HEADER_BYTES = 4;
    private static final int VERSION_AND_TYPE = 0xF0;
    private static final int CONFIRMABLE = 0x40;
    private static final int MAX_DIAGNOSTIC_LENGTH = 200;

    private Wire() {}

    /**
     * Returns a request, or an empty ACK or reset. Anything else, a ping too, is rejected if it is confirmable and
     * otherwise ignored (RFC 7252, 4.2 and 4.3). A rejection is small enough to be sent to an address that may be forged.
     */
    static @Nullable Message read(byte[] datagram, Consumer<byte[]> rejection) {
        if (datagram.length < HEADER_BYTES) {
            return null;
        }
        RuntimeException fault = null;
        try {
            Message message = PARSER.parseMessage(datagram);
            boolean answers = message.getType() == CoAP.Type.ACK || message.getType() == CoAP.Type.RST;
            if (answers ? message instanceof EmptyMessage : message instanceof Request) {
                return message;
            }
        } catch (MessageFormatException | IllegalArgumentException | IllegalStateException malformed) {
            fault = malformed;
        }
        if ((datagram[0] & VERSION_AND_TYPE) == CONFIRMABLE) {
            rejection.accept(reject(datagram, fault));
        }
        return null;
    }

    static byte[] write(Message message, CoAP.Type type, int messageId) {
        message.setType(type);
        message.setMID(messageId);
        return SERIALIZER.getByteArray(message);
    }

    /** An ACK, a reset, or as a confirmable message a ping. */
    static Message empty() {
        return new EmptyMessage(CoAP.Type.CON).setToken(Token.EMPTY);
    }

    /** A response whose payload says what is wrong. */
    static Response error(ResponseCode code, String diagnostic) {
        Response response = new Response(code);
        response.setPayload(start(diagnostic, MAX_DIAGNOSTIC_LENGTH));
        return response;
    }

    static void send(Connection connection, byte[] datagram) {
        connection.output(datagram.length).writeBytes(datagram);
        connection.framing().endFrame(false);
    }

    private static byte[] reject(byte[] datagram, @Nullable RuntimeException fault) {
        int messageId = (datagram[2] & 0xFF) << Byte.SIZE | (datagram[3] & 0xFF);
        if (fault instanceof CoAPMessageFormatException bad
                && CoAP.isRequest(bad.getCode())
                && bad.getToken() != null) {
            int room = (DatagramProtocol.Stranger.MAX_AMPLIFICATION - 1) * datagram.length - 1;
            Response response = error(
                    Objects.requireNonNullElse(bad.getErrorCode(), ResponseCode.BAD_REQUEST),
                    start(String.valueOf(bad.getMessage()), room));
            response.setToken(bad.getToken());
            return write(response, CoAP.Type.ACK, messageId);
        }
        return write(empty(), CoAP.Type.RST, messageId);
    }

    private static String start(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }
}
