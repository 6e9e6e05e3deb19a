package io.dragoman.server.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints one of the admin API's lists, whole. */
abstract class ListCommand implements Callable<Integer> {
    @Mixin
    private AdminOptions admin = new AdminOptions();

    @Mixin
    private Printer printer = new Printer();

    abstract List<Map<?, ?>> items(AdminClient client) throws IOException;

    abstract List<String> columns();

    /** The lines of the table for one item. */
    List<Map<?, ?>> rows(Map<?, ?> item) {
        return List.of(item);
    }

    @Override
    public Integer call() throws IOException {
        List<Map<?, ?>> items = items(admin.connect());
        printer.table(
                columns(),
                printer.wantsJson()
                        ? items
                        : items.stream().flatMap(item -> rows(item).stream()).toList());
        return ExitCode.OK;
    }

    @Command(
            name = "queues",
            description = {"Lists a running broker's queues.", "A queue's depth is all that is unacknowledged."},
            abbreviateSynopsis = true,
            sortOptions = false)
    static final class Queues extends ListCommand {
        @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only names that hold this, in any case.")
        private @Nullable String filter;

        @Override
        List<Map<?, ?>> items(AdminClient client) throws IOException {
            return client.list("queues", filter);
        }

        @Override
        List<String> columns() {
            return List.of("name", "depth", "in_flight", "consumers", "enqueued", "acknowledged", "expired", "paused");
        }
    }

    @Command(
            name = "topics",
            description = {
                "Lists a running broker's topics and their subscriptions.",
                "Matched messages are those that wait for a consumer."
            },
            abbreviateSynopsis = true,
            sortOptions = false)
    static final class Topics extends ListCommand {
        @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Only names that hold this, in any case.")
        private @Nullable String filter;

        @Override
        List<Map<?, ?>> items(AdminClient client) throws IOException {
            return client.list("topics", filter);
        }

        @Override
        List<String> columns() {
            return List.of(
                    "topic", "published", "subscription", "durable", "consumers", "matched", "discarded", "slow");
        }

        @Override
        List<Map<?, ?>> rows(Map<?, ?> topic) {
            List<Map<?, ?>> subscriptions = AdminClient.objects(topic, "subscriptions");
            if (topic.get("subscription_count") instanceof Number all && all.intValue() > subscriptions.size()) {
                subscriptions.add(Map.of("name", "and " + (all.intValue() - subscriptions.size()) + " more"));
            }
            if (subscriptions.isEmpty()) {
                subscriptions.add(Map.of());
            }
            List<Map<?, ?>> rows = new ArrayList<>();
            for (Map<?, ?> subscription : subscriptions) {
                Map<Object, @Nullable Object> row = new HashMap<>(subscription);
                row.put("topic", topic.get("name"));
                row.put("published", topic.get("published"));
                row.put("subscription", subscription.get("name"));
                rows.add(row);
            }
            return rows;
        }
    }

    @Command(
            name = "plugins",
            description = "Lists a running broker's plugins, and why any failed.",
            abbreviateSynopsis = true,
            sortOptions = false)
    static final class Plugins extends ListCommand {
        @Override
        List<Map<?, ?>> items(AdminClient client) throws IOException {
            return AdminClient.objects(client.request("GET", "plugins", null), "items");
        }

        @Override
        List<String> columns() {
            return List.of("id", "version", "state", "protocols", "error");
        }
    }
}
