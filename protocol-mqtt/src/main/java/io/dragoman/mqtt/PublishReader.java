package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.netty.handler.codec.mqtt.MqttProperties;
import org.jspecify.annotations.Nullable;

/**
 * Turns one client's PUBLISH packets into messages, on the connection's thread. It keeps the client's topic aliases,
 * and the last topic: a device that keeps to one topic has it checked and spelled once.
 */
final class PublishReader {
    /** With more than this before it, a payload gets an array of its own, so as not to keep the rest in memory. */
    private static final int MAX_SHARED_HEADER_BYTES = 128;

    private static final String TOPIC = "the topic name";

    private final Client client;
    private Bytes lastName = Bytes.EMPTY;
    private @Nullable Address lastAddress;
    private @Nullable Address @Nullable [] aliases;
    private int packetId;

    PublishReader(Client client) {
        this.client = client;
    }

    /** Takes over the array, which holds all of the packet after its fixed header. */
    Message read(int firstByte, byte[] packet) {
        FieldReader fields = new FieldReader(packet, 0, packet.length);
        int qos = PacketType.qos(firstByte);
        Bytes name = fields.binary(TOPIC);
        packetId = qos == 0 ? 0 : fields.packetId();
        MqttProperties properties = client.isVersion5()
                ? PropertyBlock.PUBLISH.read(fields, client.connection().limits())
                : MqttProperties.NO_PROPERTIES;
        Bytes payload = fields.rest();
        if (payload.offset() > MAX_SHARED_HEADER_BYTES) {
            payload = Bytes.wrap(payload.toArray());
        }
        Message.Builder message = properties.isEmpty()
                ? Message.to(named(name)).body(Body.untyped(payload))
                : withProperties(name, payload, properties);
        return message.assurance(Qos.assurance(qos))
                .retain((firstByte & PacketType.RETAIN_FLAG) != 0)
                .build();
    }

    /** The identifier of the packet that was read last; 0 at QoS 0. */
    int packetId() {
        return packetId;
    }

    private Message.Builder withProperties(Bytes name, Bytes payload, MqttProperties properties) {
        if (properties.getProperty(MqttProperties.SUBSCRIPTION_IDENTIFIER) != null) {
            throw Violation.protocolError("a client's PUBLISH has a subscription identifier");
        }
        long alias = PropertyBlock.number(properties, MqttProperties.TOPIC_ALIAS);
        Message.Builder message = Message.to(alias == PropertyBlock.ABSENT ? named(name) : aliased(name, (int) alias));
        MessageMapping.read(message, payload, properties);
        long expirySeconds = PropertyBlock.number(properties, MqttProperties.PUBLICATION_EXPIRY_INTERVAL);
        if (expirySeconds != PropertyBlock.ABSENT) {
            message.expiresAt(client.connection().now() + expirySeconds * 1000);
        }
        return message;
    }

    private Address named(Bytes name) {
        Address address = lastAddress;
        if (address == null || !name.equals(lastName)) {
            address = TopicName.toAddress(FieldReader.decode(name, TOPIC), TOPIC);
            lastAddress = address;
            lastName = Bytes.wrap(name.toArray());
        }
        return address;
    }

    private Address aliased(Bytes name, int alias) {
        if (alias < 1 || alias > Limits.TOPIC_ALIASES) {
            throw new Violation(
                    ReasonCode.TOPIC_ALIAS_INVALID,
                    "topic alias " + alias + " is not from 1 to " + Limits.TOPIC_ALIASES);
        }
        if (aliases == null) {
            aliases = new Address[Limits.TOPIC_ALIASES];
        }
        Address address = name.length() == 0 ? aliases[alias - 1] : named(name);
        if (address == null) {
            throw Violation.protocolError("topic alias " + alias + " was never given a topic");
        }
        aliases[alias - 1] = address;
        return address;
    }
}
