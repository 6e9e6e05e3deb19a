package io.dragoman.interop.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.californium.core.coap.MediaTypeRegistry;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;

/** Californium's whole client stack, with its own observing and block-wise transfers, speaking CoAP. */
final class CaliforniumClient implements Client {
    private final CoapEndpoint endpoint;
    private final String server;
    private final String login;

    CaliforniumClient(int port, String user, String password) throws IOException {
        Configuration settings = new Configuration(CoapConfig.DEFINITIONS, UdpConfig.DEFINITIONS)
                .set(CoapConfig.MAX_RESOURCE_BODY_SIZE, 1 << 20)
                .set(CoapConfig.PREFERRED_BLOCK_SIZE, 1024);
        endpoint = CoapEndpoint.builder()
                .setConfiguration(settings)
                .setInetSocketAddress(new InetSocketAddress(Broker.HOST, 0))
                .build();
        endpoint.start();
        server = "coap://" + Broker.HOST + ":" + port;
        login = user == null ? "" : "?user=" + user + "&password=" + password;
    }

    @Override
    public String spell(String address) {
        return address.replace("topic://", "/").replace("queue://", "/$queue/").replace('.', '/');
    }

    @Override
    public void send(String destination, Letter letter) throws Exception {
        carryOut(Request.newPost().setURI(server + destination + login).setPayload(letter.bytes()));
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        BlockingQueue<Letter> arrivals = new LinkedBlockingQueue<>();
        Request observe = Request.newGet().setURI(server + destination + login).setObserve();
        endpoint.addNotificationListener((request, response) -> {
            if (request.getToken().equals(observe.getToken())
                    && response.getOptions().getETagCount() > 0) {
                arrivals.add(read(response));
            }
        });
        carryOut(observe);
        return Inbox.of(destination, arrivals);
    }

    @Override
    public void close() {
        endpoint.destroy();
    }

    private void carryOut(Request request) throws InterruptedException {
        Response response = request.send(endpoint).waitForResponse(1000 * PATIENCE_SECONDS);
        assertThat(response).as("the response to %s", request).isNotNull().matches(Response::isSuccess);
    }

    private static Letter read(Response response) {
        int format = response.getOptions().getContentFormat();
        Letter letter = new Letter(response.getPayload());
        letter.contentType = format == MediaTypeRegistry.UNDEFINED ? null : MediaTypeRegistry.toString(format);
        letter.whole = response.getOptions();
        return letter;
    }
}
