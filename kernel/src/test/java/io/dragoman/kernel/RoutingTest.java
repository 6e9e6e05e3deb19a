package io.dragoman.kernel;

import static io.dragoman.kernel.TestKernel.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.RouteSource;
import io.dragoman.kernel.routing.Target;
import io.dragoman.kernel.routing.Template;
import io.dragoman.kernel.selector.Selector;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest {
    private final TestKernel kernel = new TestKernel();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aMoveLeavesTheFirstDestinationWithout(boolean move) {
        TestClient client = start(route("topic://sensors.>", move, null, "queue://telemetry"));
        Inbox watcher = client.consume("topic://sensors.*");
        client.send("topic://sensors.7", "x");

        assertThat(watcher.texts()).hasSize(move ? 0 : 1);
        assertThat(client.consume("queue://telemetry").take().property(Property.SOURCE))
                .isEqualTo("topic://sensors.7");
    }

    @Test
    void routesCaptureAndChainAndReachEachDestinationOnce() {
        TestClient client = start(
                route("topic://s.{device}.>", false, null, "queue://device-{device}", "topic://all", "queue://audit"),
                route("topic://all", false, null, "queue://audit", "queue://chained"));
        client.send(message("topic://s.d7.temp", "x").properties(List.of(Property.typed(Property.SOURCE, "forged"))));

        TestClient reader = kernel.cutPowerAndRestart().connect();
        for (String queue : List.of("queue://device-d7", "queue://audit", "queue://chained")) {
            assertThat(reader.consume(queue).waiting)
                    .extracting(got -> got.message().address().toString(), got -> got.property(Property.SOURCE))
                    .containsExactly(tuple(queue, "topic://s.d7.temp"));
        }
    }

    @Test
    void aBodyIsWrittenOnceHoweverManyBacklogsGetIt() {
        kernel.segmentBytes = 1 << 20;
        TestClient client = start(route("topic://t", false, null, "queue://a", "queue://b"));
        kernel.resume("one").subscribe("topic://t", Assurance.AT_LEAST_ONCE).close();
        kernel.resume("two").subscribe("topic://>", Assurance.AT_LEAST_ONCE).close();
        long before = kernel.disk.bytesWritten;
        client.send("topic://t", "x".repeat(10_000));

        assertThat(kernel.disk.bytesWritten - before).isBetween(10_000L, 11_000L);
    }

    @Test
    void aSelectorLimitsARouteAndItsMove() {
        TestClient client = start(route("queue://in", true, "level = 'alarm'", "queue://alarms"));
        for (String level : List.of("alarm", "info")) {
            client.send(message("queue://in", level).properties(List.of(Property.untyped("level", level))));
        }

        assertThat(kernel.drain("queue://alarms")).containsExactly("alarm");
        assertThat(kernel.drain("queue://in")).containsExactly("info");
    }

    @Test
    void aRouteAddsWhatItIsToldAndKeepsTheRest() {
        RouteSource from = RouteSource.parse("topic://in.{device}");
        Template device = from.template("{device}");
        TestClient client = start(new Route(
                from,
                List.of(from.target("queue://q")),
                false,
                List.of(),
                null,
                device,
                Map.of("device", device),
                "text/csv",
                true));
        List<Property> own =
                List.of(Property.untyped("k", "2"), Property.untyped("a", "x"), Property.untyped("k", "1"));
        client.send(Message.to(Address.topic("in.d7"))
                .body(Body.bytes(Bytes.utf8("1,2")))
                .properties(own));
        client.send(Message.to(Address.topic("in.d8"))
                .body(Body.bytes(Bytes.utf8("raw")))
                .contentType("image/png"));

        Inbox inbox = kernel.cutPowerAndRestart().connect().consume("queue://q");
        Message first = inbox.take().message();
        assertThat(first.properties())
                .startsWith(own.toArray(Property[]::new))
                .contains(Property.untyped("device", "d7"));
        assertThat(List.of(first.group(), first.contentType(), first.body().kind()))
                .containsExactly("d7", "text/csv", Body.Kind.TEXT);
        Message second = inbox.take().message();
        assertThat(List.of(second.contentType(), second.body().kind())).containsExactly("image/png", Body.Kind.BYTES);
    }

    @Test
    void aSendThatOneRouteRefusesReachesNoDestination() {
        TestClient client = start(
                route("topic://s.>", false, null, "queue://all"),
                route("topic://s.{name}", false, null, "queue://{name}"));

        assertThat(client.send(message("topic://s.", "x")).reason()).isEqualTo(Refusal.Reason.INVALID);
        assertThat(kernel.drain("queue://all")).isEmpty();
    }

    private TestClient start(Route... routes) {
        kernel.routes = List.of(routes);
        return kernel.start().connect();
    }

    static Route route(String from, boolean move, String selector, String... to) {
        RouteSource source = RouteSource.parse(from);
        List<Target> targets = Stream.of(to).map(source::target).toList();
        return new Route(
                source,
                targets,
                move,
                List.of(),
                selector == null ? null : Selector.parse(selector),
                null,
                Map.of(),
                null,
                false);
    }
}
