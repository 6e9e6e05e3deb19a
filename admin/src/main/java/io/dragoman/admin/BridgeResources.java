package io.dragoman.admin;

import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** The bridges, for the API and for the metrics. */
final class BridgeResources {
    private BridgeResources() {}

    static CompletableFuture<Answer> bridges(Call call) {
        return CompletableFuture.completedFuture(
                Page.showAll(call.broker().host().bridges(), null, BridgeResources::view));
    }

    static void describe(BridgeStatus bridge, Meters meters) {
        String[] labels = {"bridge", bridge.name()};
        meters.gauge(
                "bridge.connected",
                "1 while the link is up",
                bridge.state() == BridgeStatus.State.CONNECTED ? 1 : 0,
                labels);
        meters.gauge("bridge.in.flight", "Messages that the far side has not answered", bridge.inFlight(), labels);
        meters.counter("bridge.sent", "Messages that the far side accepted", bridge.sent(), labels);
        meters.counter("bridge.received", "Messages taken from the far side", bridge.received(), labels);
        meters.counter("bridge.refused", "Messages that either side refused", bridge.refused(), labels);
        meters.counter("bridge.connections", "Times that the link came up", bridge.connections(), labels);
    }

    private static Json view(BridgeStatus bridge) {
        return Json.of("name", bridge.name())
                .with("protocol", bridge.protocol())
                .with("address", bridge.address())
                .with("tls", bridge.tls())
                .with("state", bridge.state().name().toLowerCase(Locale.ROOT))
                .with("since", bridge.sinceMillis())
                .with("error", bridge.error())
                .with("sent", bridge.sent())
                .with("received", bridge.received())
                .with("refused", bridge.refused())
                .with("in_flight", bridge.inFlight())
                .with("connections", bridge.connections());
    }
}
