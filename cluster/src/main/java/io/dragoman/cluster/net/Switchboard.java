package io.dragoman.cluster.net;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.wire.Codec;
import io.dragoman.cluster.wire.Codecs;
import io.dragoman.cluster.wire.Decoder;
import io.dragoman.cluster.wire.Encoder;
import io.dragoman.kernel.limit.Refused;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries {@link Query queries} to nodes, and answers theirs. Any thread may use it, and answers complete on any.
 *
 * <p>An answer fails with {@link Refused} if its handler's did, and otherwise with an {@link IOException}, after which the
 * query may or may not have been carried out.
 */
public final class Switchboard {
    private static final Logger LOG = LoggerFactory.getLogger(Switchboard.class);
    private static final int ANSWERED = 0;
    private static final int REFUSED = 1;
    private static final int FAILED = 2;

    private final String ownName;
    private final Network network;
    private final Map<Integer, Service> services = new ConcurrentHashMap<>();
    private final Map<Route, Line> lines = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    public Switchboard(String ownName, Network network) {
        this.ownName = ownName;
        this.network = network;
        network.serve(Purpose.QUERIES, Caller::new);
        network.serve(Purpose.URGENT_QUERIES, Caller::new);
    }

    /** Says how queries of a kind are answered, which all nodes do alike. The handler must not block. */
    public <R, Q extends Query<R>> void answer(Class<Q> kind, Function<Q, CompletableFuture<R>> handler) {
        Service service =
                new Service(Codecs.of(kind), Codecs.of(answerType(kind)), query -> handler.apply(kind.cast(query)));
        if (services.putIfAbsent(Codecs.tag(kind.getSimpleName()), service) != null) {
            throw new IllegalArgumentException("another query has the tag of " + kind);
        }
    }

    @SuppressWarnings("unchecked") // The service was made for this class of query.
    public <R> CompletableFuture<R> ask(String node, Query<R> query) {
        int tag = Codecs.tag(query.getClass().getSimpleName());
        Service service = requireNonNull(services.get(tag));
        if (node.equals(ownName)) {
            return (CompletableFuture<R>) service.handle(query);
        }
        long id = lastId.incrementAndGet();
        Encoder frame = new Encoder();
        frame.bytes().putNumber(id).putNumber(tag);
        service.queries.write(frame, query);
        Route route = new Route(node, query.isUrgent() ? Purpose.URGENT_QUERIES : Purpose.QUERIES);
        return (CompletableFuture<R>) lines.computeIfAbsent(route, Line::new).ask(id, frame, service);
    }

    /** What made a future fail, without the wrapping of a later stage. */
    public static Throwable causeOf(Throwable failure) {
        return (failure instanceof CompletionException || failure instanceof ExecutionException)
                        && failure.getCause() != null
                ? failure.getCause()
                : failure;
    }

    private static Type answerType(Class<?> kind) {
        return Stream.of(kind.getGenericInterfaces())
                .filter(type -> type instanceof ParameterizedType generic
                        && Query.class.isAssignableFrom((Class<?>) generic.getRawType()))
                .map(type -> ((ParameterizedType) type).getActualTypeArguments()[0])
                .findFirst()
                .orElseThrow();
    }

    private record Service(
            Codec<Object> queries, Codec<Object> answers, Function<Object, CompletableFuture<?>> handler) {
        CompletableFuture<?> handle(Object query) {
            try {
                return handler.apply(query);
            } catch (RuntimeException problem) {
                return CompletableFuture.failedFuture(problem);
            }
        }
    }

    private record Route(String node, Purpose purpose) {}

    private record Pending(Service service, CompletableFuture<Object> answer) {}

    /** The asking end of a link, which is made again when it is next needed. */
    private final class Line {
        private final Route route;
        private @Nullable Call current;

        Line(Route route) {
            this.route = route;
        }

        CompletableFuture<Object> ask(long id, Encoder frame, Service service) {
            Pending pending = new Pending(service, new CompletableFuture<>());
            Call call = call();
            call.pending.put(id, pending);
            CompletableFuture<?> unused = pending.answer.whenComplete((answer, failure) -> call.pending.remove(id));
            requireNonNull(call.link).send(frame.bytes());
            call.failIfClosed();
            return pending.answer;
        }

        private synchronized Call call() {
            if (current == null || current.cause != null) {
                Call fresh = new Call(route.node);
                fresh.link = network.dial(route.node, route.purpose, fresh);
                current = fresh;
            }
            return current;
        }
    }

    private static final class Call implements Link.Listener {
        final Map<Long, Pending> pending = new ConcurrentHashMap<>();

        @Nullable
        Link link;

        volatile @Nullable String cause;
        private final String node;

        Call(String node) {
            this.node = node;
        }

        @Override
        public void received(byte[] frame) {
            Decoder in = new Decoder(frame);
            Pending asked = pending.get(in.bytes().getNumber());
            if (asked == null) {
                return;
            }
            switch (in.bytes().getByte()) {
                case ANSWERED -> asked.answer.complete(asked.service.answers.read(in));
                case REFUSED -> {
                    Refusal why = Codec.of(Refusal.class).read(in);
                    asked.answer.completeExceptionally(new Refused(why.reason(), why.description()));
                }
                default ->
                    asked.answer.completeExceptionally(
                            new IOException(node + ": " + in.bytes().getText()));
            }
        }

        @Override
        public void closed(String why) {
            cause = why;
            failIfClosed();
        }

        void failIfClosed() {
            String why = cause;
            if (why != null) {
                pending.values()
                        .forEach(asked ->
                                asked.answer.completeExceptionally(new IOException(node + " is out of reach: " + why)));
            }
        }
    }

    /** The answering end. */
    private final class Caller implements Link.Listener {
        private final Link link;

        Caller(Link link) {
            this.link = link;
        }

        @Override
        public void received(byte[] frame) {
            Decoder in = new Decoder(frame);
            long id = in.bytes().getNumber();
            Service service = services.get(in.bytes().getInt());
            if (service == null) {
                reply(id, out -> out.bytes().putByte(FAILED).putText("its version does not know this question"));
                return;
            }
            CompletableFuture<?> unused = service.handle(service.queries.read(in))
                    .thenAccept(answer -> reply(id, out -> {
                        out.bytes().putByte(ANSWERED);
                        service.answers.write(out, answer);
                    }))
                    .exceptionally(failure -> {
                        reply(id, out -> writeFailure(out, causeOf(failure)));
                        return null;
                    });
        }

        @Override
        public void closed(String cause) {}

        private void reply(long id, Consumer<Encoder> content) {
            Encoder frame = new Encoder();
            frame.bytes().putNumber(id);
            content.accept(frame);
            link.send(frame.bytes());
        }

        private static void writeFailure(Encoder out, Throwable cause) {
            if (cause instanceof Refused refused) {
                out.bytes().putByte(REFUSED);
                Codec.of(Refusal.class).write(out, refused.refusal());
            } else {
                LOG.debug("Another node's question failed: {}", cause.toString());
                out.bytes().putByte(FAILED).putText(String.valueOf(cause.getMessage()));
            }
        }
    }
}
