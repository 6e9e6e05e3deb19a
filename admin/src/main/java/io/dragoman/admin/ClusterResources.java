package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The cluster that the broker is a node of. It runs on the admin thread. */
final class ClusterResources {
    private ClusterResources() {}

    static CompletableFuture<Answer> status(Call call) {
        ClusterStatus status = cluster(call).status();
        List<Json> partitions = IntStream.range(0, status.partitions().size())
                .mapToObj(index -> describe(
                        Json.of("partition", index), status.partitions().get(index)))
                .toList();
        return CompletableFuture.completedFuture(Answer.ok(Json.of("node", status.node())
                .with("id", status.id())
                .with("version", status.version())
                .with("serving", status.trouble() == null)
                .with("replicas", status.replicas())
                .with("unsettled", status.unsettled())
                .with("warnings", status.warnings())
                .withEach("members", status.members(), member -> view(status, member))
                .with("partitions", partitions)
                .with("register", describe(new Json(), status.register()))));
    }

    static CompletableFuture<Answer> add(Call call) {
        ClusterHost cluster = cluster(call);
        Form form = Form.parse(call.body(), "name", "address");
        String name = form.text("name").orElseThrow(() -> Problem.inField("name", "is missing"));
        return accepted(
                call,
                name,
                () -> form.parsed("address", address -> cluster.add(name, address))
                        .orElseThrow(() -> Problem.inField("address", "is missing. Give HOST:PORT")));
    }

    static CompletableFuture<Answer> change(Call call, ClusterHost.Change change) {
        ClusterHost cluster = cluster(call);
        return accepted(call, call.segment("name"), () -> cluster.change(call.segment("name"), change));
    }

    private static CompletableFuture<Answer> accepted(
            Call call, String member, Supplier<CompletableFuture<Long>> change) {
        return call.broker()
                .askPatiently(change)
                .thenApply(version -> Answer.ok(Json.of("member", member).with("version", version))
                        .withStatus(HttpResponseStatus.ACCEPTED));
    }

    private static ClusterHost cluster(Call call) {
        ClusterHost cluster = call.broker().host().cluster();
        if (cluster == null) {
            throw new Problem(
                    HttpResponseStatus.NOT_FOUND, "This is a single broker: its configuration has no [cluster].");
        }
        return cluster;
    }

    private static Json view(ClusterStatus status, ClusterStatus.Member member) {
        return Json.of("name", member.name())
                .with("address", member.address())
                .with("advertised", member.advertised())
                .with("state", Json.word(member.state()))
                .with("reachable", member.isReachable())
                .with("leads", status.ledBy(member.name()))
                .with("holds", status.heldBy(member.name()))
                .with("sent_bytes", member.sentBytes())
                .with("complaint", member.complaint())
                .with("differs_in", member.differsIn());
    }

    private static Json describe(Json json, ClusterStatus.Group group) {
        return json.with("leader", group.leader())
                .with("term", group.term())
                .with("settled", group.settled())
                .withEach(
                        "replicas",
                        group.replicas(),
                        replica -> Json.of("node", replica.node())
                                .with("role", Json.word(replica.role()))
                                .with("lag_entries", replica.lagEntries())
                                .with("transfer_percent", replica.transferPercent()));
    }
}
