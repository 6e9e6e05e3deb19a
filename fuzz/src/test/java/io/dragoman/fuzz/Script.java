package io.dragoman.fuzz;

import io.dragoman.api.protocol.Protocol;
import java.util.List;

/** What the clients of one protocol say, from their first byte. */
public interface Script {
    List<Script> ALL =
            List.of(new MqttScript(), new AmqpScript(), new StompScript(), new OpenWireScript(), new XmppScript());

    /** Those whose clients are not told by their first bytes. */
    List<Script> UNRECOGNIZED = List.of(new NatsScript(), new CoapScript());

    /** A fresh instance of the plugin. */
    Protocol protocol();

    /** Logs in and subscribes, and no more. */
    byte[] receiver();

    /** Together these use every kind of frame, and none is refused. */
    List<byte[]> conversations();

    List<String> words();

    /** Has the host read the input from an offset. False if the plugin refused some of it without a complaint. */
    default boolean feed(FuzzedConnection host, byte[] input, int from, int choice) {
        host.read(input, from, choice);
        return true;
    }

    /** The same as {@link #receiver}, where a WebSocket carries it. */
    default byte[] receiverOverWebSocket() {
        return receiver();
    }
}
