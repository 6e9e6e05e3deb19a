package io.dragoman.conformance;

import static io.dragoman.conformance.Bundled.PATIENCE_SECONDS;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.Feature;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.MediaTypeRegistry;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;

/** Californium's whole client stack. */
class CoapConformanceTest extends ProtocolConformance {
    @Override
    protected Path pluginJar(Path folder) {
        return Bundled.jar("coap");
    }

    @Override
    protected Map<Feature, String> lacks() {
        String noPlace = "a notification has no option for it";
        return Map.of(
                Feature.LATE_ACKNOWLEDGEMENT, "a notification is acknowledged as it arrives",
                Feature.FAILURE, "a reset ends the observation",
                Feature.REDELIVERY_MARK, noPlace,
                Feature.PROPERTIES, noPlace,
                Feature.REPLY_ADDRESS, noPlace,
                Feature.CORRELATION, noPlace);
    }

    @Override
    protected int window() {
        return 1;
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws IOException {
        return new Adapter(broker, user == null ? "" : "?user=" + user + "&password=" + password);
    }

    private static final class Adapter implements ProtocolClient {
        private final BlockingQueue<Response> arrivals = new LinkedBlockingQueue<>();
        private final InetSocketAddress broker;
        private final String login;
        private final CoapEndpoint endpoint;
        private Address source;

        Adapter(InetSocketAddress broker, String login) throws IOException {
            this.broker = broker;
            this.login = login;
            endpoint = CoapEndpoint.builder()
                    .setConfiguration(new Configuration(CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS)
                            .set(CoapConfig.MAX_RESOURCE_BODY_SIZE, 2 << 20)
                            .set(CoapConfig.PREFERRED_BLOCK_SIZE, 1024))
                    .setInetSocketAddress(new InetSocketAddress(broker.getAddress(), 0))
                    .build();
            endpoint.addNotificationListener((request, response) -> {
                if (response.getOptions().getETagCount() > 0) {
                    arrivals.add(response);
                }
            });
            endpoint.start();
        }

        @Override
        public void send(Message message) throws Exception {
            Request post = Request.newPost().setPayload(message.body().content().toArray());
            boolean plainText = message.contentType() == null && message.body().kind() == Body.Kind.TEXT;
            post.getOptions()
                    .setContentFormat(MediaTypeRegistry.parse(plainText ? "text/plain" : message.contentType()));
            carryOut(post, message.address());
        }

        @Override
        public void subscribe(Address observed) throws Exception {
            source = observed;
            carryOut(Request.newGet().setObserve(), observed);
        }

        @Override
        public Arrival receive(Duration timeout) throws InterruptedException {
            Response response = arrivals.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (response == null) {
                return null;
            }
            int format = response.getOptions().getContentFormat();
            String type = format == MediaTypeRegistry.UNDEFINED ? null : MediaTypeRegistry.toString(format);
            return Arrival.of(Message.to(source)
                    .body(Body.ofType(Bytes.wrap(response.getPayload()), type))
                    .contentType(type)
                    .build());
        }

        @Override
        public void close() {
            endpoint.destroy();
        }

        private void carryOut(Request request, Address address) throws Exception {
            String path =
                    (address.isQueue() ? "/$queue/" : "/") + address.name().replace('.', '/');
            request.setURI("coap://" + broker.getHostString() + ":" + broker.getPort() + path + login);
            Response response = request.send(endpoint).waitForResponse(1000 * PATIENCE_SECONDS);
            if (response == null || !response.isSuccess()) {
                throw new IOException(request + " was answered with " + response);
            }
        }
    }
}
