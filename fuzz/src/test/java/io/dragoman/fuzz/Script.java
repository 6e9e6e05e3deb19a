package io.dragoman.fuzz;

import io.dragoman.api.protocol.Protocol;
import java.util.List;

/** What the clients of one protocol say, from their first byte. */
public interface Script {
    List<Script> ALL =
            List.of(new MqttScript(), new AmqpScript(), new StompScript(), new OpenWireScript(), new XmppScript());

    /** A fresh instance of the plugin. */
    Protocol protocol();

    /** Logs in and subscribes, and no more. */
    byte[] receiver();

    /** Together these use every kind of frame, and none is refused. */
    List<byte[]> conversations();

    List<String> words();

    /** The same as {@link #receiver}, where a WebSocket carries it. */
    default byte[] receiverOverWebSocket() {
        return receiver();
    }
}
