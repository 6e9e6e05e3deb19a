package io.dragoman.cluster.relay;

import io.dragoman.cluster.net.Link;
import io.dragoman.cluster.wire.Codec;
import io.dragoman.cluster.wire.Decoder;
import io.dragoman.cluster.wire.Encoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * One direction of a trunk. What is added leaves in a batch, by a task that the first of it submits, so batches grow with
 * the load. Confined to its thread.
 */
final class Conduit<T> {
    private static final int FRAME_BYTES = 256 << 10;

    private final Executor thread;
    private final Consumer<List<T>> sink;
    private List<T> batch = new ArrayList<>();

    Conduit(Executor thread, Consumer<List<T>> sink) {
        this.thread = thread;
        this.sink = sink;
    }

    void add(T item) {
        if (batch.isEmpty()) {
            thread.execute(() -> {
                List<T> leaving = batch;
                batch = new ArrayList<>(leaving.size());
                sink.accept(leaving);
            });
        }
        batch.add(item);
    }

    static <T> void send(Link link, Codec<T> codec, List<T> items) {
        for (Iterator<T> rest = items.iterator(); rest.hasNext(); ) {
            Encoder frame = new Encoder();
            while (rest.hasNext() && frame.bytes().size() < FRAME_BYTES) {
                codec.write(frame, rest.next());
            }
            link.send(frame.bytes());
        }
    }

    /** Hands what arrives on a link to a thread, in batches, and at last the link's end. */
    static <T> Link.Listener listener(Codec<T> codec, Executor thread, Consumer<List<T>> receiver, Runnable onClose) {
        return new Link.Listener() {
            @Override
            public void received(byte[] frame) {
                List<T> items = new ArrayList<>();
                for (Decoder in = new Decoder(frame); in.bytes().hasMore(); ) {
                    items.add(codec.read(in));
                }
                thread.execute(() -> receiver.accept(items));
            }

            @Override
            public void closed(String cause) {
                thread.execute(onClose);
            }
        };
    }
}
