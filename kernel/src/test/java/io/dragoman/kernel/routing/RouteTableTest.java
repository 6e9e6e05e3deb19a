package io.dragoman.kernel.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTableTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "topic://a topic://a",
                "topic://a topic://b, topic://b queue://c, queue://c topic://a",
                "topic://a.> topic://a.copy",
                "topic://a.{x} queue://{x}.b, queue://c.b topic://a.c",
                "topic://in.{x} topic://dev-{x}, topic://dev-7 topic://in.7"
            })
    void aCycleIsRefused(String routes) {
        assertThatThrownBy(() -> table(routes))
                .isInstanceOfSatisfying(
                        RouteCycleException.class,
                        cycle -> assertThat(cycle.routeIndex()).isEqualTo(routes.split(",").length - 1))
                .hasMessageContaining("cycle");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topic://a.> queue://a | topic://a.1 | queue://a",
                "topic://{x}.in topic://{x}.out | topic://7.in | topic://7.out",
                "topic://> topic://$audit | topic://a | topic://$audit",
                "topic://in.{x} topic://dev-{x}, topic://other topic://in.7 | topic://in.7 | topic://dev-7",
                "topic://a topic://b, topic://* queue://c, topic://a queue://d | topic://a | topic://b queue://c queue://d"
            })
    void whatOnlyLooksLikeOneIsNot(String routes, String address, String targets) {
        assertThat(table(routes).forwardsFrom(Address.parse(address)))
                .flatExtracting(Forward::targets)
                .extracting(Address::toString)
                .containsExactly(targets.split(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topic://a.{x} queue://{y} | {y} is not captured: \"from\" captures {x}",
                "topic://{x}.{x} queue://q | captured twice",
                "topic://a.dev-{x} queue://q | is no capture",
                "topic://a.* queue://b.* | has a wildcard",
                "sensors/# queue://q | queue:// or topic://"
            })
    void aMistakeIsNamed(String route, String cause) {
        assertThatThrownBy(() -> table(route)).hasMessageContaining(cause);
    }

    private static RouteTable table(String routes) {
        return RouteTable.of(Stream.of(routes.split(", "))
                .map(route -> {
                    RouteSource from = RouteSource.parse(route.split(" ")[0]);
                    List<Target> to = List.of(from.target(route.split(" ")[1]));
                    return Route.plain(from, to, false);
                })
                .toList());
    }
}
