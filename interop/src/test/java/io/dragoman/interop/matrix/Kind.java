package io.dragoman.interop.matrix;

import static io.dragoman.interop.matrix.Kind.Trait.FIELDS;
import static io.dragoman.interop.matrix.Kind.Trait.MAPS;
import static io.dragoman.interop.matrix.Kind.Trait.PERSISTENCE;

import java.util.Set;

/** The clients of the matrix. A protocol joins with a {@link Client} class and a line here. */
enum Kind {
    MQTT_3(Mqtt3Client::new, PERSISTENCE),
    MQTT_5(Mqtt5Client::new, FIELDS, PERSISTENCE),
    AMQP(AmqpClient::new, FIELDS, PERSISTENCE, MAPS),
    STOMP(StompClient::new, FIELDS, PERSISTENCE),
    XMPP(XmppClient::new, FIELDS),
    OPENWIRE(OpenWireClient::new, FIELDS, PERSISTENCE, MAPS),
    ;

    /** What a protocol can say besides a body's bytes. */
    enum Trait {
        /** Whether a body is text, and every field of a {@link Letter} but {@code persistent}. */
        FIELDS,
        /** Whether a message is persistent, both in sending and in receiving. */
        PERSISTENCE,
        /** A body that is a map. The others are given JSON. */
        MAPS
    }

    interface Connector {
        /** The user is null for an anonymous client. */
        Client connect(int port, String user, String password) throws Exception;

        default Client connect(int port) throws Exception {
            return connect(port, null, null);
        }
    }

    final Connector connector;
    private final Set<Trait> traits;

    Kind(Connector connector, Trait... traits) {
        this.connector = connector;
        this.traits = Set.of(traits);
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }
}
