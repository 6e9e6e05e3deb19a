package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.FirstFew;
import io.dragoman.kernel.limit.Quota;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Which topics exist. One that was created stays until it is deleted, and its catalog item is its name. Any other exists
 * while it is in use: named by a subscription, holding a message, or lately sent to.
 */
public final class Topics {
    private static final int TOPIC_BYTES = 250;

    private final Facilities facilities;
    private final Destinations destinations;
    private final Quota quota;
    private final Map<Address, Catalog.Item> created = new HashMap<>();

    Topics(Facilities facilities, Destinations destinations) {
        this.facilities = facilities;
        this.destinations = destinations;
        quota = facilities.budget().quota("created topics");
    }

    public boolean exists(Address topic) {
        if (topic.isTemporary()) {
            return destinations.temporaries().exists(topic);
        }
        return created.containsKey(topic)
                || destinations.junctions().addresses().contains(topic)
                || destinations.interests().isNamed(topic)
                || destinations.retained().has(topic)
                || destinations.unclaimed().size(topic) > 0;
    }

    int createdCount() {
        return created.size();
    }

    /** The first topics, in order, that pass the test. */
    public List<Address> first(Predicate<Address> test, int limit) {
        FirstFew<Address> page = new FirstFew<>(Comparator.comparing(Address::name), limit);
        Consumer<Address> consider = address -> {
            if (!address.isQueue() && destinations.share().has(address) && test.test(address)) {
                page.accept(address);
            }
        };
        created.keySet().forEach(consider);
        destinations.temporaries().addresses().forEach(consider);
        destinations.junctions().addresses().forEach(consider);
        destinations.interests().forEachNamedTopic(consider);
        destinations.retained().forEachTopic(consider);
        destinations.unclaimed().forEachTopic(consider);
        return page.list();
    }

    /**
     * Adds an interest, or replaces the same feed's in the same pattern. It gets what its topics hold, and may get what
     * they have kept.
     */
    public void subscribe(Interest interest, boolean withHistory, boolean withRetained) {
        Address topic = interest.pattern().exactAddress();
        if (topic != null) {
            comesIntoUse(topic);
        }
        destinations.interests().add(interest);
        Replay replay = new Replay(facilities, destinations, interest);
        replay.addHeld();
        if (withHistory) {
            replay.addHistories();
        }
        if (withRetained) {
            replay.addRetained();
        }
        replay.run();
    }

    /** Gives the interest's feed the retained values, and nothing else. */
    void showRetained(Interest interest) {
        Replay replay = new Replay(facilities, destinations, interest);
        replay.addRetained();
        replay.run();
    }

    /** Says whether it had not been created before. */
    boolean create(Address topic) {
        if (created.containsKey(topic)) {
            return false;
        }
        destinations.requireRoom();
        quota.require(cost(topic));
        comesIntoUse(topic);
        add(topic, facilities.journal().catalog().add(ItemKind.TOPIC.begin().putText(topic.name())));
        return true;
    }

    /** Call it before the change that makes the topic exist. */
    void comesIntoUse(Address topic) {
        if (!topic.isTemporary() && destinations.announcements().isAnyoneListening() && !exists(topic)) {
            destinations.announcements().created(topic);
        }
    }

    /** Drops all that the topic keeps. Its subscriptions must have ended. */
    void delete(Address topic) {
        Catalog.Item item = created.remove(topic);
        if (item != null) {
            item.delete();
            quota.give(cost(topic));
        }
        destinations.retained().clear(topic);
        destinations.histories().clear(topic);
        destinations.unclaimed().clear(topic);
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.TOPIC.forEach(items, (item, in) -> add(Address.topic(in.getText()), item));
    }

    private void add(Address topic, Catalog.Item item) {
        created.put(topic, item);
        quota.take(cost(topic));
    }

    private static long cost(Address topic) {
        return TOPIC_BYTES + 3L * topic.name().length();
    }
}
