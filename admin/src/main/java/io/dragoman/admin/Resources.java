package io.dragoman.admin;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.Inspector;
import io.dragoman.kernel.Inspector.QueueStatus;
import io.dragoman.kernel.Inspector.SubscriptionStatus;
import io.dragoman.kernel.Inspector.TopicStatus;
import io.dragoman.kernel.limit.Refused;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What each URL answers. The kernel only takes a snapshot; it is turned into JSON back on the admin thread, to which
 * this class is confined.
 */
final class Resources {
    static final int KERNEL_LIMIT_SECONDS = 5;

    private static final List<String> QUEUES = List.of("api", "v1", "queues");
    private static final List<String> TOPICS = List.of("api", "v1", "topics");

    private final Inspector inspector;
    private final BooleanSupplier serving;
    private final ScheduledExecutorService adminThread;

    Resources(Inspector inspector, BooleanSupplier serving, ScheduledExecutorService adminThread) {
        this.inspector = inspector;
        this.serving = serving;
        this.adminThread = adminThread;
    }

    /** A refusal is a {@link Problem}, thrown or in the result. */
    CompletableFuture<Answer> answer(HttpMethod method, Target target) {
        Address destination = destinationAt(target.path());
        if (method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD)) {
            return destination == null ? get(target) : show(destination);
        }
        if (destination != null && method.equals(HttpMethod.PUT)) {
            return change(() -> inspector.create(destination))
                    .thenCompose(isNew -> show(destination)
                            .thenApply(answer -> isNew ? answer.withStatus(HttpResponseStatus.CREATED) : answer));
        }
        if (destination != null && method.equals(HttpMethod.DELETE)) {
            return change(() -> inspector.delete(destination)).thenApply(existed -> {
                if (!existed) {
                    throw missing(destination);
                }
                return Answer.ok(json -> json.writeStringField("deleted", destination.toString()));
            });
        }
        throw new Problem(HttpResponseStatus.METHOD_NOT_ALLOWED, "This URL answers only " + allowedAt(target) + ".");
    }

    static String allowedAt(Target target) {
        return destinationAt(target.path()) == null ? "GET, HEAD" : "GET, HEAD, PUT, DELETE";
    }

    private CompletableFuture<Answer> get(Target target) {
        List<String> path = target.path();
        if (path.equals(List.of("healthz"))) {
            // Any question will do: a kernel that answers is not stuck.
            return ask(() -> inspector.queue("healthz"))
                    .thenApply(unused -> Answer.ok(json -> json.writeStringField("status", "serving")));
        }
        if (path.equals(QUEUES)) {
            Page page = Page.of(target.query());
            return ask(() -> inspector.queues(page.after(), page.itemsToFetch()))
                    .thenApply(queues -> page.show(queues, QueueStatus::name, Resources::queueFields));
        }
        if (path.equals(TOPICS)) {
            Page page = Page.of(target.query());
            return ask(() -> inspector.topics(page.after(), page.itemsToFetch()))
                    .thenApply(topics -> page.show(topics, TopicStatus::name, Resources::topicFields));
        }

        throw new Problem(
                HttpResponseStatus.NOT_FOUND,
                "Try /healthz, /api/v1/queues or /api/v1/topics, or one of the last two with /NAME. "
                        + "A name is dotted, such as sensors.7.temp, and URL-encoded.");
    }

    private static @Nullable Address destinationAt(List<String> path) {
        List<String> collection = path.size() == 4 ? path.subList(0, 3) : List.of();
        if (!collection.equals(QUEUES) && !collection.equals(TOPICS)) {
            return null;
        }
        try {
            return new Address(collection.equals(QUEUES) ? Address.Kind.QUEUE : Address.Kind.TOPIC, path.get(3));
        } catch (IllegalArgumentException impossibleName) {
            throw new Problem(HttpResponseStatus.BAD_REQUEST, "This is no name: " + impossibleName.getMessage() + ".");
        }
    }

    private CompletableFuture<Answer> show(Address address) {
        CompletableFuture<Optional<Answer.Fields>> fields = address.isQueue()
                ? ask(() -> inspector.queue(address.name())).thenApply(found -> found.map(Resources::queueFields))
                : ask(() -> inspector.topic(address.name())).thenApply(found -> found.map(Resources::topicFields));
        return fields.thenApply(found -> found.map(Answer::ok).orElseThrow(() -> missing(address)));
    }

    private CompletableFuture<Boolean> change(Supplier<CompletableFuture<Boolean>> change) {
        return ask(change)
                .exceptionallyCompose(thrown -> CompletableFuture.failedFuture(
                        thrown.getCause() instanceof Refused refused
                                ? new Problem(HttpResponseStatus.CONFLICT, "Refused: " + refused.getMessage() + ".")
                                : thrown));
    }

    private static Problem missing(Address address) {
        return new Problem(HttpResponseStatus.NOT_FOUND, "There is no " + address + ".");
    }

    /** Brings the kernel's answer to the admin thread, or gives up on it. */
    private <T> CompletableFuture<T> ask(Supplier<CompletableFuture<T>> question) {
        if (!serving.getAsBoolean()) {
            throw new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, "The broker is starting or stopping.");
        }
        CompletableFuture<T> answer = question.get().thenApplyAsync(Function.identity(), adminThread);
        Future<?> deadline = adminThread.schedule(
                () -> answer.completeExceptionally(new Problem(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        "The broker did not answer within " + KERNEL_LIMIT_SECONDS + " seconds.")),
                KERNEL_LIMIT_SECONDS,
                TimeUnit.SECONDS);
        return answer.whenComplete((value, problem) -> deadline.cancel(false));
    }

    private static Answer.Fields queueFields(QueueStatus queue) {
        return json -> {
            json.writeStringField("name", queue.name());
            json.writeNumberField("depth", queue.depth());
            json.writeNumberField("in_flight", queue.inFlight());
            json.writeNumberField("consumers", queue.consumers());
            json.writeNumberField("enqueued", queue.enqueued());
            json.writeNumberField("acknowledged", queue.acknowledged());
            json.writeNumberField("expired", queue.expired());
            json.writeNumberField("discarded", queue.discarded());
        };
    }

    private static Answer.Fields topicFields(TopicStatus topic) {
        return json -> {
            json.writeStringField("name", topic.name());
            json.writeNumberField("published", topic.published());
            json.writeNumberField("held", topic.held());
            json.writeArrayFieldStart("subscriptions");
            for (SubscriptionStatus subscription : topic.subscriptions()) {
                json.writeStartObject();
                json.writeStringField("name", subscription.name());
                json.writeBooleanField("durable", subscription.durable());
                json.writeNumberField("consumers", subscription.consumers());
                json.writeNumberField("in_flight", subscription.inFlight());
                json.writeNumberField("matched", subscription.matched());
                json.writeNumberField("discarded", subscription.discarded());
                json.writeBooleanField("slow", subscription.slow());
                json.writeEndObject();
            }
            json.writeEndArray();
        };
    }
}
