package io.dragoman.mqtt;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.advanced.Dialer;
import io.netty.handler.codec.mqtt.MqttVersion;

/** Bridges over MQTT 3.1.1, as the host finds them. */
public final class Mqtt3Dialer implements Dialer {
    @Override
    public String name() {
        return "mqtt-3.1.1";
    }

    @Override
    public void dial(Connection connection, Caller caller) {
        new DialedBridge(connection, caller, MqttVersion.MQTT_3_1_1).start();
    }
}
