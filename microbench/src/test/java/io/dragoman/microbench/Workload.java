package io.dragoman.microbench;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A backlog that is kept at one length: for each message that is sent, one leaves in the way that is measured. */
final class Workload implements Receiver {
    private static final int BATCH = 1000;
    private static final int BODY_BYTES = 256;
    private static final int MESSAGES_PER_MILLISECOND = 10;

    /** How a message leaves. */
    enum Exit {
        IN_ORDER(null),
        BY_PRIORITY(null),
        EXPIRY(null),
        EVICT_OLDEST(Setting.Eviction.OLDEST),
        EVICT_LOWEST_PRIORITY(Setting.Eviction.LOWEST_PRIORITY),
        EVICT_UNIQUE_PROPERTY(Setting.Eviction.UNIQUE_PROPERTY);

        private final Setting.Eviction eviction;

        Exit(Setting.Eviction eviction) {
            this.eviction = eviction;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** How many messages wait now, and how many have left in the measured way. */
    record Tally(long waiting, long left) {}

    private final SplittableRandom random = new SplittableRandom(1);
    private final Exit exit;
    private final int length;
    private final Address address;
    private final Rig rig;
    private final Consumer consumer;
    private int sent;
    private int received;

    /** Returns with the backlog at its length. */
    Workload(Exit exit, int length, Path store) throws IOException {
        this.exit = exit;
        this.length = length;
        address = exit.eviction == null ? Address.queue("backlog") : Address.topic("backlog");
        Policy policy = Policy.of(AddressPattern.exactly(address));
        if (exit.eviction != null) {
            policy = policy.with(Setting.PENDING_LIMIT, (long) length)
                    .with(Setting.EVICTION, exit.eviction)
                    .with(Setting.EVICTION_PROPERTY, "key");
        }
        rig = new Rig(store, policy);
        consumer = rig.session().consume(ConsumerOptions.of(policy.match()), this, Completion.IGNORED);
        // Times to live reach up to twice their mean, so it takes that long until as many expire as arrive.
        send(exit == Exit.EXPIRY ? 2 * length : length);
    }

    void send(int count) {
        for (int batch = 0; batch < count / BATCH; batch++) {
            for (int i = 0; i < BATCH; i++, sent++) {
                rig.send(nextMessage());
            }
            rig.awaitAnswers();
            if (exit == Exit.EXPIRY) {
                rig.advance(BATCH / MESSAGES_PER_MILLISECOND);
                rig.runUntil(() -> tally().waiting() < 1.1 * length);
            } else if (exit.eviction == null && sent > length) {
                consumer.allow(sent - length);
                rig.runUntil(() -> received == sent - length);
            }
        }
    }

    Tally tally() {
        if (exit.eviction != null) {
            var subscription = rig.inspect(kernel -> kernel.topic(address.name()))
                    .orElseThrow()
                    .subscriptions()
                    .get(0);
            return new Tally(subscription.matched(), subscription.discarded());
        }
        var queue = rig.inspect(kernel -> kernel.queue(address.name())).orElseThrow();
        return new Tally(queue.depth(), exit == Exit.EXPIRY ? queue.expired() : queue.acknowledged());
    }

    void close() {
        rig.close();
    }

    @Override
    public void deliver(Delivery delivery) {
        received++;
        delivery.settle(Settlement.ACCEPT);
    }

    @Override
    public void ended(Refusal why) {
        rig.ended(why);
    }

    private Message nextMessage() {
        Message.Builder message = Message.to(address).body(Body.bytes(Bytes.wrap(new byte[BODY_BYTES])));
        switch (exit) {
            case BY_PRIORITY, EVICT_LOWEST_PRIORITY -> message.priority(random.nextInt(10));
            case EXPIRY -> message.expiresAt(rig.now() + 1 + random.nextInt(2 * length / MESSAGES_PER_MILLISECOND));
            case EVICT_UNIQUE_PROPERTY ->
                message.properties(List.of(Property.typed("key", sent < length ? sent : random.nextInt(length))));
            default -> {}
        }
        return message.build();
    }
}
