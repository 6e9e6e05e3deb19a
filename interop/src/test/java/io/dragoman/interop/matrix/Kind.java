package io.dragoman.interop.matrix;

import static io.dragoman.interop.matrix.Kind.Trait.FIELDS;
import static io.dragoman.interop.matrix.Kind.Trait.MAPS;
import static io.dragoman.interop.matrix.Kind.Trait.PERSISTENCE;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import java.util.Set;

/** The clients of the matrix. A protocol joins with a {@link Client} class and a line here. */
enum Kind {
    MQTT_3(Mqtt3Client::new, PERSISTENCE),
    MQTT_5(Mqtt5Client::new, FIELDS, PERSISTENCE),
    AMQP(AmqpClient::new, FIELDS, PERSISTENCE, MAPS),
    STOMP(StompClient::new, FIELDS, PERSISTENCE),
    XMPP(XmppClient::new, FIELDS),
    OPENWIRE(OpenWireClient::new, FIELDS, PERSISTENCE, MAPS),
    NATS(NatsClient::new, FIELDS),
    COAP(CaliforniumClient::new),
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

    /** Whether a broker serves it only with its {@link OptionalPlugins optional plugin} and a listener of its own. */
    boolean isOptional() {
        return this == NATS || this == COAP;
    }

    Client connect(Broker broker) throws Exception {
        return connector.connect(
                broker.port(this == NATS ? OptionalPlugins.NATS : this == COAP ? OptionalPlugins.COAP : 0));
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }
}
