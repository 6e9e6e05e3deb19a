package io.dragoman.admin;

import static io.dragoman.admin.ClusterHost.Change.DRAIN;
import static io.dragoman.admin.ClusterHost.Change.REMOVE;
import static io.dragoman.admin.ClusterHost.Change.RESUME;
import static io.dragoman.api.message.Address.Kind.QUEUE;
import static io.dragoman.api.message.Address.Kind.TOPIC;

import io.dragoman.api.message.Bytes;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which resource answers which request. {@code openapi.json} describes the same, and a test holds the two together. */
final class Routes {
    static final List<Route> ALL = List.of(
            route("GET /healthz", BrokerResources::health),
            route("GET /metrics", BrokerResources::metrics),
            route("GET /api/v1/openapi.json", BrokerResources::description),
            route("GET /api/v1/overview", BrokerResources::overview),
            route("GET /api/v1/flow", BrokerResources::flow),
            route("GET /api/v1/store", BrokerResources::store),
            route("GET /api/v1/plugins", BrokerResources::plugins),
            route("GET /api/v1/bridges", BridgeResources::bridges),
            route("POST /api/v1/reload", BrokerResources::reload),
            route("GET /api/v1/cluster", ClusterResources::status),
            route("POST /api/v1/cluster/members", ClusterResources::add),
            route("POST /api/v1/cluster/members/{name}/drain", call -> ClusterResources.change(call, DRAIN)),
            route("POST /api/v1/cluster/members/{name}/resume", call -> ClusterResources.change(call, RESUME)),
            route("DELETE /api/v1/cluster/members/{name}", call -> ClusterResources.change(call, REMOVE)),
            route("GET /api/v1/queues", DestinationResources::queues, "limit cursor filter"),
            route("GET /api/v1/queues/{name}", call -> DestinationResources.show(call, QUEUE)),
            route("PUT /api/v1/queues/{name}", call -> DestinationResources.create(call, QUEUE)),
            route("DELETE /api/v1/queues/{name}", call -> DestinationResources.delete(call, QUEUE)),
            route("GET /api/v1/topics", DestinationResources::topics, "limit cursor filter"),
            route("GET /api/v1/topics/{name}", call -> DestinationResources.show(call, TOPIC)),
            route("PUT /api/v1/topics/{name}", call -> DestinationResources.create(call, TOPIC)),
            route("DELETE /api/v1/topics/{name}", call -> DestinationResources.delete(call, TOPIC)),
            route("POST /api/v1/queues/{name}/pause", call -> DestinationResources.pause(call, true)),
            route("POST /api/v1/queues/{name}/resume", call -> DestinationResources.pause(call, false)),
            route("GET /api/v1/subscriptions", DestinationResources::subscriptions, "limit cursor filter slow"),
            route("DELETE /api/v1/subscriptions/{id}", DestinationResources::deleteSubscription),
            route("POST /api/v1/messages", MessageResources::send),
            route("GET /api/v1/queues/{name}/messages", MessageResources::browse, "limit cursor selector max_body"),
            route("DELETE /api/v1/queues/{name}/messages", MessageResources::purge),
            route("GET /api/v1/queues/{name}/messages/{id}", MessageResources::show, "max_body"),
            route("DELETE /api/v1/queues/{name}/messages/{id}", MessageResources::delete),
            route("POST /api/v1/queues/{name}/move", MessageResources::move),
            route("POST /api/v1/queues/{name}/retry", MessageResources::retry),
            route("GET /api/v1/retained", MessageResources::retained, "limit cursor filter max_body"),
            route("GET /api/v1/retained/{name}", MessageResources::showRetained, "max_body"),
            route("DELETE /api/v1/retained/{name}", MessageResources::clearRetained),
            route("GET /api/v1/sessions", ClientResources::sessions, "limit cursor filter"),
            route("DELETE /api/v1/sessions/{namespace}/{name}", ClientResources::deleteSession, "user"),
            route("GET /api/v1/connections", ClientResources::connections, "limit cursor filter"),
            route("DELETE /api/v1/connections/{id}", ClientResources::closeConnection),
            route("GET /api/v1/traces", TraceResources::list),
            route("POST /api/v1/traces", TraceResources::start),
            route("GET /api/v1/traces/{id}", TraceResources::read, "limit cursor"),
            route("DELETE /api/v1/traces/{id}", TraceResources::stop));

    private final Backstage broker;

    /**
     * One operation.
     *
     * @param path its segments, of which those in braces are variables
     * @param parameters all that its query may have
     */
    record Route(
            String method,
            List<String> path,
            List<String> parameters,
            Function<Call, CompletableFuture<Answer>> resource) {
        boolean matches(List<String> asked) {
            return asked.size() == path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(i ->
                                    path.get(i).startsWith("{") || path.get(i).equals(asked.get(i)));
        }

        Map<String, String> valuesIn(Target target) {
            Map<String, String> values = new HashMap<>();
            target.query().forEach((name, given) -> {
                if (!parameters.contains(name)) {
                    String known = parameters.isEmpty() ? "none" : "only " + String.join(", ", parameters);
                    throw Problem.inField(name, "is no parameter here. This URL takes " + known);
                }
                values.put(name, given.get(0));
            });
            for (int i = 0; i < path.size(); i++) {
                if (path.get(i).startsWith("{")) {
                    values.put(
                            path.get(i).substring(1, path.get(i).length() - 1),
                            target.path().get(i));
                }
            }
            return values;
        }
    }

    Routes(Backstage broker) {
        this.broker = broker;
    }

    /** A refusal is a {@link Problem}, thrown or in the result. Call it on the admin thread. */
    CompletableFuture<Answer> answer(HttpMethod method, Target target, Bytes body) {
        String asked = method.equals(HttpMethod.HEAD) ? "GET" : method.name();
        List<Route> here =
                ALL.stream().filter(route -> route.matches(target.path())).toList();
        for (Route route : here) {
            if (route.method.equals(asked)) {
                return route.resource.apply(new Call(broker, route.valuesIn(target), body));
            }
        }
        if (!here.isEmpty()) {
            String allowed = here.stream()
                    .map(route -> route.method.replace("GET", "GET, HEAD"))
                    .collect(Collectors.joining(", "));
            Problem wrongMethod =
                    new Problem(HttpResponseStatus.METHOD_NOT_ALLOWED, "This URL answers only " + allowed + ".");
            return CompletableFuture.completedFuture(wrongMethod.answer().withHeader("allow", allowed));
        }
        Answer file = asked.equals("GET") ? ConsoleFiles.at(target.path()) : null;
        if (file != null) {
            return CompletableFuture.completedFuture(file);
        }
        throw new Problem(
                HttpResponseStatus.NOT_FOUND,
                "/api/v1/openapi.json lists what there is. A name is dotted, such as sensors.7.temp, and URL-encoded.");
    }

    private static Route route(String request, Function<Call, CompletableFuture<Answer>> resource) {
        return route(request, resource, "");
    }

    private static Route route(String request, Function<Call, CompletableFuture<Answer>> resource, String parameters) {
        int space = request.indexOf(' ');
        return new Route(
                request.substring(0, space),
                List.of(request.substring(space + 2).split("/")),
                parameters.isEmpty() ? List.of() : List.of(parameters.split(" ")),
                resource);
    }
}
