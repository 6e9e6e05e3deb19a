package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.mqtt.MqttProtocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.BinaryProperty;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttProperty;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttProperties.UserProperty;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class MqttScript implements Script {
    private static final int PUBACK = 0x40;
    private static final int PUBREC = 0x50;
    private static final int PUBREL = 0x62;
    private static final int PUBCOMP = 0x70;

    @Override
    public Protocol protocol() {
        return new MqttProtocol();
    }

    @Override
    public byte[] receiver() {
        return encode(connect(MqttVersion.MQTT_5), subscribe("#"));
    }

    @Override
    public List<byte[]> conversations() {
        return Stream.of(MqttVersion.values())
                .flatMap(version -> Stream.of(exchange(version), encode(connect(version), publish(0, "$queue/q"))))
                .toList();
    }

    @Override
    public List<String> words() {
        return List.of(
                "$queue/",
                "$share/g/",
                "$temp/",
                "$events/",
                "/+/",
                "/#",
                "\0\4MQTT",
                "\0\6MQIsdp",
                "dragoman_priority",
                "JMSXGroupID",
                "application/json",
                "\u00ed\u00a0\u0080",
                "\u00ff\u00ff\u00ff\177",
                "\u00e0\2\4\0");
    }

    private static byte[] exchange(MqttVersion version) {
        return encode(
                connect(version),
                subscribe("$share/g/a/+"),
                publish(1, "a/b"),
                publish(2, "a/1.2"),
                publish(0, "a//"),
                acknowledge(PUBACK, 1),
                acknowledge(PUBREC, 2),
                acknowledge(PUBREL, 2),
                MqttMessageBuilders.unsubscribe()
                        .messageId(9)
                        .addTopicFilter("a/#")
                        .build(),
                acknowledge(PUBCOMP, 2),
                MqttMessage.PINGREQ,
                MqttMessage.DISCONNECT);
    }

    private static MqttMessage connect(MqttVersion version) {
        return MqttMessageBuilders.connect()
                .protocolVersion(version)
                .clientId("c")
                .keepAlive(60)
                .username("u")
                .password(new byte[] {'p'})
                .willFlag(true)
                .willTopic("w")
                .willMessage(new byte[] {'x'})
                .willProperties(properties(new IntegerProperty(MqttProperties.WILL_DELAY_INTERVAL, 1)))
                .properties(properties(
                        new IntegerProperty(MqttProperties.SESSION_EXPIRY_INTERVAL, 5),
                        new IntegerProperty(MqttProperties.MAXIMUM_PACKET_SIZE, 2000),
                        new IntegerProperty(MqttProperties.TOPIC_ALIAS_MAXIMUM, 2)))
                .build();
    }

    private static MqttMessage subscribe(String filter) {
        return MqttMessageBuilders.subscribe()
                .messageId(8)
                .addSubscription(MqttQoS.EXACTLY_ONCE, filter)
                .addSubscription(MqttQoS.AT_LEAST_ONCE, "$queue/q")
                .properties(properties(new IntegerProperty(MqttProperties.SUBSCRIPTION_IDENTIFIER, 3)))
                .build();
    }

    private static MqttMessage publish(int qos, String topic) {
        return MqttMessageBuilders.publish()
                .qos(MqttQoS.valueOf(qos))
                .messageId(qos)
                .topicName(topic)
                .payload(Unpooled.copiedBuffer("{\"t\":1}", UTF_8))
                .properties(properties(
                        new IntegerProperty(MqttProperties.TOPIC_ALIAS, 1),
                        new IntegerProperty(MqttProperties.PAYLOAD_FORMAT_INDICATOR, 1),
                        new IntegerProperty(MqttProperties.PUBLICATION_EXPIRY_INTERVAL, 9),
                        new StringProperty(MqttProperties.CONTENT_TYPE, "text/xml"),
                        new StringProperty(MqttProperties.RESPONSE_TOPIC, "r"),
                        new BinaryProperty(MqttProperties.CORRELATION_DATA, new byte[] {1}),
                        new UserProperty("k", "v")))
                .build();
    }

    private static ByteBuf acknowledge(int firstByte, int packetId) {
        return Unpooled.wrappedBuffer(new byte[] {(byte) firstByte, 2, 0, (byte) packetId});
    }

    private static MqttProperties properties(MqttProperty<?>... all) {
        MqttProperties properties = new MqttProperties();
        Stream.of(all).forEach(properties::add);
        return properties;
    }

    private static byte[] encode(Object... packets) {
        EmbeddedChannel encoder = new EmbeddedChannel(MqttEncoder.INSTANCE);
        encoder.writeOutbound(packets);
        List<byte[]> parts = new ArrayList<>();
        encoder.outboundMessages().forEach(part -> parts.add(ByteBufUtil.getBytes((ByteBuf) part)));
        encoder.finishAndReleaseAll();
        return Wire.join(parts);
    }
}
