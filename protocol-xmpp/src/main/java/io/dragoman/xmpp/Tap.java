package io.dragoman.xmpp;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import org.jspecify.annotations.Nullable;

/**
 * One consumer in the kernel, for a subscription or a room. It keeps the credit at a fixed distance from what the client
 * has acknowledged, and settles each delivery when its stanza has arrived. Confined to the connection's thread.
 */
final class Tap implements Receiver {
    /** Where the messages go. */
    interface Outlet {
        /** Writes one stanza without ending it. */
        void write(Delivery delivery);

        void ended(Refusal why);
    }

    /** Takes the messages from before the subscription, if they are to be treated apart. */
    interface Past {
        void add(Delivery delivery);

        /** All have come, and no later message has been written yet. */
        void complete();
    }

    private final Client client;
    private final Outlet outlet;
    private final int prefetch;

    private @Nullable Consumer consumer;
    private @Nullable Past past;
    private boolean browsing;
    private boolean stopping;
    private long allowed;
    private long received;
    private long settled;

    Tap(Client client, Outlet outlet, boolean onQueue) {
        this.client = client;
        this.outlet = outlet;
        prefetch = onQueue ? Limits.QUEUE_PREFETCH : Limits.TOPIC_PREFETCH;
    }

    /** The completion runs before the first delivery. */
    void open(ConsumerOptions options, @Nullable Past earlier, Completion completion) {
        browsing = options.browse();
        if (client.isLeaving() && !browsing) {
            completion.done(new Refusal(Refusal.Reason.SHUTTING_DOWN, "the client has closed its stream"));
            return;
        }
        past = earlier;
        client.taps().add(this);
        consumer = client.session().consume(options.withAbandoned(Settlement.FAIL), this, refusal -> {
            if (refusal != null) {
                forget();
            }
            completion.done(refusal);
        });
        if (earlier == null) {
            grantCredit();
        } else {
            readThePast();
        }
    }

    /**
     * Takes no more messages, and closes once those that were written are acknowledged. Closing at once would hand them
     * to someone else, although the client has them.
     */
    void stop() {
        stopping = true;
        if (settled == received) {
            close();
        } else if (consumer != null) {
            consumer.allow(received);
        }
    }

    /** Whatever is not acknowledged returns, and that is no failed attempt. */
    void close() {
        if (consumer != null) {
            consumer.close(Settlement.RELEASE, Completion.IGNORED);
            forget();
        }
    }

    /** One that browses is answering a request, and closes by itself. */
    void closeUnlessBrowsing() {
        if (!browsing) {
            close();
        }
    }

    @Override
    public void deliver(Delivery delivery) {
        if (past != null && delivery.replayed()) {
            received++;
            past.add(delivery);
            delivery.settle(Settlement.ACCEPT);
            settled++;
            return;
        }
        endThePast();
        if (consumer != null && !stopping && !client.stream().hasEnded()) {
            received++;
            outlet.write(delivery);
            client.output().endStanza(() -> arrived(delivery));
        }
    }

    @Override
    public void ended(Refusal why) {
        forget();
        if (!stopping) {
            outlet.ended(why);
        }
    }

    private void arrived(Delivery delivery) {
        delivery.settle(Settlement.ACCEPT);
        settled++;
        if (stopping && settled == received) {
            close();
        } else if (!stopping && allowed - settled <= prefetch / 2) {
            grantCredit();
        }
    }

    private void grantCredit() {
        if (consumer != null) {
            allowed = settled + prefetch;
            consumer.allow(allowed);
        }
    }

    // A drain that leaves credit unused shows that nothing more was waiting.
    private void readThePast() {
        grantCredit();
        requireNonNull(consumer).drain(refusal -> {
            if (past != null && received == allowed) {
                readThePast();
            } else {
                endThePast();
            }
        });
    }

    private void endThePast() {
        Past ended = past;
        if (ended != null) {
            past = null;
            ended.complete();
            grantCredit();
        }
    }

    private void forget() {
        consumer = null;
        past = null;
        client.taps().remove(this);
    }
}
