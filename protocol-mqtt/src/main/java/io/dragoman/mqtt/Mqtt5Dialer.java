package io.dragoman.mqtt;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.advanced.Dialer;
import io.netty.handler.codec.mqtt.MqttVersion;

/** Bridges over MQTT 5, as the host finds them. */
public final class Mqtt5Dialer implements Dialer {
    @Override
    public String name() {
        return "mqtt";
    }

    @Override
    public void dial(Connection connection, Caller caller) {
        new DialedBridge(connection, caller, MqttVersion.MQTT_5).start();
    }
}
