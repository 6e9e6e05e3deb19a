package io.dragoman.interop.websocket;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.RawSocket;
import jakarta.jms.JMSContext;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Client libraries over WebSocket, on a listener that serves two protocols. */
class ClientsTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().heap("96m").listener("protocols = [\"mqtt\", \"amqp\"]");

    private static final byte[] LARGE = randomBytes(1 << 20);

    @Test
    void pahoReachesQpidJms() throws Exception {
        try (MqttClient paho = new MqttClient(url("/mqtt").toString(), "paho", new MemoryPersistence())) {
            MqttConnectOptions options = new MqttConnectOptions();
            options.setMqttVersion(MqttConnectOptions.MQTT_VERSION_3_1);
            paho.connect(options);
            paho.publish("$queue/large", LARGE, 1, false);
            paho.disconnect();
        }
        try (JMSContext jms = new JmsConnectionFactory("amqp" + url("/amqp")).createContext()) {
            assertThat(jms.createConsumer(jms.createQueue("large")).receiveBody(byte[].class, 30_000))
                    .isEqualTo(LARGE);
        }
    }

    @Test
    void hiveMqReachesItselfAndProtonJ2() throws Exception {
        Mqtt5BlockingClient hive = hive();
        ConnectionOptions options = new ConnectionOptions();
        options.transportOptions().useWebSockets(true);
        try (Client proton = Client.create();
                var inbox = hive.publishes(MqttGlobalPublishFilter.ALL)) {
            var receiver = proton.connect(Broker.HOST, BROKER.port(), options).openReceiver("topic://news");
            receiver.openFuture().get(30, SECONDS);
            hive.subscribeWith().topicFilter("news").send();
            hive.publishWith()
                    .topic("news")
                    .qos(MqttQos.EXACTLY_ONCE)
                    .payload(LARGE)
                    .send();

            assertThat(inbox.receive(30, SECONDS).orElseThrow().getPayloadAsBytes())
                    .isEqualTo(LARGE);
            assertThat(receiver.receive(30, SECONDS).<byte[]>message().body()).isEqualTo(LARGE);
        }
        hive.disconnect();
    }

    @Test
    void aWillIsSentAfterACloseFrameUnlessDisconnectCameFirst() throws Exception {
        Mqtt5BlockingClient hive = hive();
        try (var inbox = hive.publishes(MqttGlobalPublishFilter.ALL)) {
            hive.subscribeWith().topicFilter("w").send();
            String connectWithWill = "10 12 00 04 4d 51 54 54 04 06 00 00 00 00 00 01 77 00 01 ";
            String publishMarker = " 30 04 00 01 77 6d";
            sendAndClose(connectWithWill + "31" + publishMarker + " e0 00");
            assertThat(inbox.receive(30, SECONDS).orElseThrow().getPayloadAsBytes())
                    .asString()
                    .isEqualTo("m");
            sendAndClose(connectWithWill + "32");
            assertThat(inbox.receive(30, SECONDS).orElseThrow().getPayloadAsBytes())
                    .asString()
                    .isEqualTo("2");
        }
        hive.disconnect();
    }

    @Test
    void aProtocolThatTheListenerDoesNotServeIsRefused() {
        assertThatThrownBy(() -> socket().subprotocols("v12.stomp")
                        .buildAsync(url("/"), new WebSocket.Listener() {})
                        .join())
                .cause()
                .isInstanceOfSatisfying(
                        WebSocketHandshakeException.class,
                        refusal ->
                                assertThat(refusal.getResponse().statusCode()).isEqualTo(400));
        BROKER.awaitLog("it offered no WebSocket subprotocol that is served here: v12.stomp");
    }

    @Test
    void announcedFramesReserveNothing() {
        List<RawSocket> stalled = new ArrayList<>();
        try {
            for (int i = 0; i < 50; i++) {
                RawSocket socket = BROKER.socket();
                stalled.add(socket);
                socket.sendText("GET / HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        + "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n");
                for (int last = 0; last != 0x0D0A0D0A; ) {
                    last = last << 8 | socket.readByte();
                }
                // A frame of 30MB, of which only a CONNECT is ever sent.
                socket.sendHex("82 ff 00 00 00 00 01 e0 00 00 00 00 00 00 10 0c 00 04 4d 51 54 54 04 02 00 00 00 00");
                assertThat(socket.read(6)).asHexString().isEqualTo("820420020000");
            }
        } finally {
            stalled.forEach(RawSocket::close);
        }
    }

    /** With no subprotocol, and without waiting for any answer. */
    private static void sendAndClose(String hex) {
        WebSocket socket =
                socket().buildAsync(url("/"), new WebSocket.Listener() {}).join();
        socket.sendBinary(ByteBuffer.wrap(HexFormat.ofDelimiter(" ").parseHex(hex)), true)
                .join();
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
    }

    private static WebSocket.Builder socket() {
        return HttpClient.newHttpClient().newWebSocketBuilder();
    }

    private static Mqtt5BlockingClient hive() {
        Mqtt5BlockingClient client = Mqtt5Client.builder()
                .serverHost(Broker.HOST)
                .serverPort(BROKER.port())
                .webSocketWithDefaultConfig()
                .buildBlocking();
        client.connect();
        return client;
    }

    private static URI url(String path) {
        return URI.create("ws://" + Broker.HOST + ":" + BROKER.port() + path);
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(1).nextBytes(bytes);
        return bytes;
    }
}
