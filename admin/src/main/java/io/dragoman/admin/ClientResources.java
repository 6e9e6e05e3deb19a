package io.dragoman.admin;

import io.dragoman.kernel.destination.ClientName;
import io.dragoman.kernel.session.SessionRegister;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Connections and sessions. It runs on the admin thread. */
final class ClientResources {

    private ClientResources() {}

    static CompletableFuture<Answer> connections(Call call) {
        Page page = Page.of(call);
        Predicate<String> filter = call.filter();
        List<AdminHost.Client> found = call.broker()
                .host()
                .connections(page.afterId())
                .filter(client -> Stream.of(client.protocol(), client.peer(), client.user(), client.clientId())
                        .filter(Objects::nonNull)
                        .anyMatch(filter))
                .limit(page.itemsToFetch())
                .toList();
        return CompletableFuture.completedFuture(page.show(found, AdminHost.Client::id, ClientResources::view));
    }

    static CompletableFuture<Answer> closeConnection(Call call) {
        long id = call.id();
        AdminHost host = call.broker().host();
        return call.broker()
                .delete(
                        "connection " + id,
                        () -> CompletableFuture.completedFuture(
                                host.closeConnection(id, "an operator closed the connection")));
    }

    static CompletableFuture<Answer> sessions(Call call) {
        Page page = Page.of(call);
        ClientName after = page.after(ClientResources::nameIn).orElse(null);
        Backstage broker = call.broker();
        return broker.ask(() -> broker.inspector().sessions(after, call.filter(), page.itemsToFetch()))
                .thenApply(found -> page.show(found, session -> keyOf(session.name()), ClientResources::view));
    }

    static CompletableFuture<Answer> deleteSession(Call call) {
        ClientName name =
                new ClientName(call.segment("namespace"), call.text("user").orElse(""), call.segment("name"));
        return call.broker()
                .delete("session " + name.id(), () -> call.broker().inspector().deleteSession(name));
    }

    private static String keyOf(ClientName name) {
        return Stream.of(name.namespace(), name.user(), name.id())
                .map(part -> URLEncoder.encode(part, StandardCharsets.UTF_8))
                .collect(Collectors.joining("/"));
    }

    private static ClientName nameIn(String key) {
        List<String> parts = Stream.of(key.split("/", -1))
                .map(part -> URLDecoder.decode(part, StandardCharsets.UTF_8))
                .toList();
        if (parts.size() != 3) {
            throw new IllegalArgumentException("not the key of a session");
        }
        return new ClientName(parts.get(0), parts.get(1), parts.get(2));
    }

    private static Json view(AdminHost.Client client) {
        return Json.of("id", client.id())
                .with("protocol", client.protocol())
                .with("peer", client.peer())
                .with("user", client.user())
                .with("client_id", client.clientId())
                .with("since", client.sinceMillis())
                .with("tls", client.encrypted())
                .with("websocket", client.webSocket());
    }

    private static Json view(SessionRegister.Status session) {
        return Json.of("namespace", session.name().namespace())
                .with(
                        "user",
                        session.name().user().isEmpty() ? null : session.name().user())
                .with("client_id", session.name().id())
                .with("connected", session.connected())
                .with("durable", session.durable())
                .with("subscriptions", session.subscriptions())
                .with("waiting", session.waiting())
                .withTime("expires_at", session.endsAt());
    }
}
