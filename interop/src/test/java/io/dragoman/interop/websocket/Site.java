package io.dragoman.interop.websocket;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Map;

/** Serves {@code examples/browser} and the test's own page on loopback, with WebJars where npm would put packages. */
final class Site implements AutoCloseable {
    private static final String WEBJARS = "/META-INF/resources/webjars/";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(Broker.HOST, 0), 0);

    Site() throws IOException {
        Map<String, byte[]> files = Map.of(
                "/",
                Files.readAllBytes(Checkout.file("examples/browser/index.html")),
                "/page.js",
                Files.readAllBytes(Checkout.file("examples/browser/page.js")),
                "/stomp.html",
                resource("/websocket/stomp.html"),
                "/node_modules/paho-mqtt/paho-mqtt.js",
                resource(WEBJARS + "paho-mqtt/1.1.0/paho-mqtt.js"),
                "/node_modules/@stomp/stompjs/bundles/stomp.umd.js",
                resource(WEBJARS + "stomp__stompjs/7.0.0/bundles/stomp.umd.js"));
        server.createContext(
                "/",
                exchange -> answer(exchange, files.get(exchange.getRequestURI().getPath())));
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private static void answer(HttpExchange exchange, byte[] content) throws IOException {
        try (exchange) {
            if (content == null) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            boolean script = exchange.getRequestURI().getPath().endsWith(".js");
            exchange.getResponseHeaders().set("Content-Type", script ? "text/javascript" : "text/html");
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
        }
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream content = Site.class.getResourceAsStream(name)) {
            return content.readAllBytes();
        }
    }
}
