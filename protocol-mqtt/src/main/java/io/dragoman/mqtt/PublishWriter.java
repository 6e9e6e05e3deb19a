package io.dragoman.mqtt;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Uncarriable;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes deliveries to one client as PUBLISH packets, straight into the connection's output and on its thread. It keeps
 * the last address's spelling, and gives the client's topic aliases to the first topics that come.
 */
final class PublishWriter {
    private static final int ALIAS_PROPERTY_BYTES = 3;

    private final Client client;
    private final int maxAliases;
    private @Nullable Address lastAddress;
    private Bytes lastName = Bytes.EMPTY;
    private @Nullable Map<Address, Integer> aliases;

    PublishWriter(Client client, int maxAliases) {
        this.client = client;
        this.maxAliases = maxAliases;
    }

    /** Writes the whole packet, or nothing if the message is {@link Uncarriable}. */
    void write(SessionDelivery delivery) {
        Message message = delivery.message();
        int qos = Qos.of(delivery.assurance());
        Bytes payload = message.body().content();
        Bytes name = nameOf(message.address());
        long fixedBytes = 2L + (qos == 0 ? 0 : 2) + payload.length();
        boolean retain = delivery.replayed() && message.retain();

        FieldWriter properties = null;
        if (client.isVersion5()) {
            properties = new FieldWriter();
            MessageMapping.write(message, properties, client.connection());
            retain |= applySubscriptions(delivery.subscriptions(), properties) && message.retain();
            name = applyAlias(message.address(), name, properties, fixedBytes);
        }
        long bodyBytes = fixedBytes + name.length() + (properties == null ? 0 : blockSize(properties.size()));
        if (!client.takes(bodyBytes)) {
            throw new Uncarriable("its PUBLISH would have " + FieldWriter.packetSize(bodyBytes)
                    + " bytes, and the client takes at most " + client.maxPacketBytes());
        }

        ByteBuf out = client.connection().output((int) FieldWriter.packetSize(bodyBytes));
        out.writeByte(PacketType.PUBLISH.firstByte()
                | (qos > 0 && delivery.resumed() ? PacketType.DUP_FLAG : 0)
                | qos << PacketType.QOS_SHIFT
                | (retain ? PacketType.RETAIN_FLAG : 0));
        FieldWriter.writeVariableInteger(out, (int) bodyBytes);
        out.writeShort(name.length()).writeBytes(name.array(), name.offset(), name.length());
        if (qos > 0) {
            out.writeShort(delivery.ticket());
        }
        if (properties != null) {
            FieldWriter.writeVariableInteger(out, properties.size());
            properties.copyTo(out);
        }
        out.writeBytes(payload.array(), payload.offset(), payload.length());
    }

    private Bytes nameOf(Address address) {
        if (!address.equals(lastAddress)) {
            lastName = TopicName.of(address, "the address");
            lastAddress = address;
        }
        return lastName;
    }

    /** Appends their identifiers, and returns whether any of them wants the retain flag as it was published. */
    private static boolean applySubscriptions(List<Subscription> subscriptions, FieldWriter properties) {
        boolean retainAsPublished = false;
        for (int i = 0; i < subscriptions.size(); i++) {
            long tag = subscriptions.get(i).tag();
            retainAsPublished |= SubscriptionTag.retainAsPublished(tag);
            int identifier = SubscriptionTag.identifier(tag);
            if (identifier != 0) {
                properties.oneByte(MqttProperties.SUBSCRIPTION_IDENTIFIER).variableInteger(identifier);
            }
        }
        return retainAsPublished;
    }

    /**
     * Appends an alias if there is one to use, and returns the name that is left to write. An alias never makes a packet
     * too large, so one that has been given out has always been sent.
     */
    private Bytes applyAlias(Address address, Bytes name, FieldWriter properties, long fixedBytes) {
        Integer known = aliases == null ? null : aliases.get(address);
        int used = aliases == null ? 0 : aliases.size();
        if (known == null && used == maxAliases) {
            return name;
        }
        Bytes written = known == null ? name : Bytes.EMPTY;
        if (!client.takes(fixedBytes + written.length() + blockSize(properties.size() + ALIAS_PROPERTY_BYTES))) {
            return name;
        }
        if (known == null) {
            known = used + 1;
            if (aliases == null) {
                aliases = new HashMap<>();
            }
            aliases.put(address, known);
        }
        properties.oneByte(MqttProperties.TOPIC_ALIAS).twoBytes(known);
        return written;
    }

    private static int blockSize(int propertyBytes) {
        return FieldWriter.variableIntegerSize(propertyBytes) + propertyBytes;
    }
}
