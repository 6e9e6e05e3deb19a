package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.NameCodec;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.selector.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The subscriptions through which consumers read topics: private ones, and named ones that may be durable or shared. A
 * durable one's catalog item is its options and its owner.
 */
public final class TopicSubscriptions {
    private static final int SUBSCRIPTION_BYTES = 900;
    private static final int SELECTOR_BYTES_PER_CHARACTER = 16;

    private final Catalog catalog;
    private final Interests interests;
    private final FeedFactory feeds;
    private final Quota quota;
    private final Map<Key, Open> byName = new HashMap<>();
    private final Map<Feed, Open> byFeed = new HashMap<>();

    TopicSubscriptions(Catalog catalog, Interests interests, FeedFactory feeds, Quota quota) {
        this.catalog = catalog;
        this.interests = interests;
        this.feeds = feeds;
        this.quota = quota;
    }

    /** The feed for a new consumer, who must attach to it and in the end {@link #leave} it. */
    public Feed join(ConsumerOptions options, @Nullable Selector selector, ClientName client) {
        SubscriptionName name = options.name();
        Open known = name == null ? null : byName.get(new Key(name, options.durable()));
        boolean same = known != null && asksTheSame(known.options, options);
        if (known != null && known.feed.takerCount() > 0 && !(same && options.shared())) {
            throw inUse(known, same ? "" : " with other options");
        }
        if (known != null && known.options.shared() != options.shared()) {
            throw inUse(known, known.options.shared() ? " as a shared one" : " as one that is not shared");
        }
        if (known != null && same) {
            return known.feed;
        }
        quota.require(cost(options));
        if (known != null) {
            delete(known);
        }
        boolean durable = name != null && options.durable();
        return add(options, selector, client, durable ? catalog.add(encode(options, client)) : null);
    }

    /** A consumer has detached. A subscription that is not durable goes with its last. */
    public void leave(Feed feed) {
        Open open = byFeed.get(feed);
        if (open != null && open.item == null && feed.takerCount() == 0) {
            delete(open);
        }
    }

    public @Nullable ConsumerOptions findDurable(SubscriptionName name) {
        Open open = byName.get(new Key(name, true));
        return open == null ? null : open.options;
    }

    public void deleteDurable(SubscriptionName name) {
        Open open = byName.get(new Key(name, true));
        if (open == null) {
            throw new Refused(Refusal.Reason.NOT_FOUND, "there is no durable subscription named " + name);
        }
        if (open.feed.takerCount() > 0 || open.feed.counters().inFlight() > 0) {
            throw inUse(open, "");
        }
        delete(open);
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.DURABLE_SUBSCRIPTION.forEach(items, (item, in) -> {
            ConsumerOptions options = decode(in);
            String selector = options.selector();
            add(options, selector == null ? null : Selector.parse(selector), ClientName.read(in), item);
        });
    }

    private Feed add(
            ConsumerOptions options, @Nullable Selector selector, ClientName owner, Catalog.@Nullable Item item) {
        SubscriptionName name = options.name();
        Open open = new Open(feeds.subscription(name == null ? owner.id() : name.toString(), item), options, item);
        interests.add(new Interest(
                open.feed, options.source(), Assurance.EXACTLY_ONCE, selector, owner, options.noLocal(), false, null));
        if (name != null) {
            byName.put(new Key(name, options.durable()), open);
        }
        byFeed.put(open.feed, open);
        quota.take(cost(options));
        return open.feed;
    }

    private void delete(Open open) {
        interests.remove(open.feed, open.options.source());
        SubscriptionName name = open.options.name();
        if (name != null) {
            byName.remove(new Key(name, open.options.durable()));
        }
        byFeed.remove(open.feed);
        quota.give(cost(open.options));
        open.feed.delete(new Refusal(Refusal.Reason.DELETED, "the subscription was deleted"));
        if (open.item != null) {
            open.item.delete();
        }
    }

    private static boolean asksTheSame(ConsumerOptions first, ConsumerOptions second) {
        return first.source().equals(second.source())
                && Objects.equals(first.selector(), second.selector())
                && first.noLocal() == second.noLocal()
                && first.shared() == second.shared();
    }

    private static Refused inUse(Open open, String how) {
        return new Refused(Refusal.Reason.IN_USE, "the subscription " + open.feed.name() + " is in use" + how);
    }

    private static long cost(ConsumerOptions options) {
        String selector = options.selector();
        return SUBSCRIPTION_BYTES
                + Interests.cost(options.source())
                + 3L * String.valueOf(options.name()).length()
                + (selector == null ? 0 : (long) SELECTOR_BYTES_PER_CHARACTER * selector.length());
    }

    private static ByteWriter encode(ConsumerOptions options, ClientName owner) {
        SubscriptionName name = requireNonNull(options.name());
        ByteWriter out = ItemKind.DURABLE_SUBSCRIPTION.begin();
        NameCodec.writePattern(out, options.source());
        out.putOptionalText(options.selector()).putBoolean(options.noLocal());
        out.putOptionalText(name.clientId()).putText(name.name()).putBoolean(options.shared());
        return owner.write(out);
    }

    private static ConsumerOptions decode(ByteReader in) {
        AddressPattern source = NameCodec.readPattern(in);
        return ConsumerOptions.of(source)
                .withSelector(in.getOptionalText())
                .withNoLocal(in.getBoolean())
                .withName(new SubscriptionName(in.getOptionalText(), in.getText()), true, in.getBoolean());
    }

    private record Key(SubscriptionName name, boolean durable) {}

    private record Open(Feed feed, ConsumerOptions options, Catalog.@Nullable Item item) {}
}
