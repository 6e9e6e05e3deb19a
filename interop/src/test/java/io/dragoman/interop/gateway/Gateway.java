package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;

/** The broker of {@code examples/gateway.toml}, but on free ports. */
final class Gateway {
    static final String QUEUE = "queue://telemetry";

    private Gateway() {}

    static Broker broker() {
        return new Broker().config(route());
    }

    static String route() {
        try {
            String example = Files.readString(Checkout.file("examples/gateway.toml"));
            assertThat(example).contains("[[route]]");
            return example.substring(example.indexOf("[[route]]"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static long depth(Broker broker) {
        return broker.admin("/api/v1/queues/telemetry").required("depth").asLong();
    }
}
