package io.dragoman.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one queue or shared subscription should hold, as plain lists. It is told what its client did and saw, and fails
 * the test when that breaks a rule.
 */
final class ReferenceModel {
    enum Fate {
        ACKNOWLEDGED,
        EXPIRED,
        DISCARDED,
        DEAD_LETTERED
    }

    final List<Item> waiting = new ArrayList<>();
    final List<Reader> readers = new ArrayList<>();
    final Map<Integer, Fate> fates = new HashMap<>();

    private final Rules rules;
    private final boolean queue;
    private final Map<String, Reader> owners = new HashMap<>();
    private Reader sole;
    private Item mayBeFreed;
    private long arrivals;

    ReferenceModel(Rules rules, boolean queue) {
        this.rules = rules;
        this.queue = queue;
    }

    long depth() {
        return waiting.size()
                + readers.stream().mapToLong(reader -> reader.unsettled.size()).sum();
    }

    boolean isFull(long now) {
        long limit = rules.get(Setting.MAX_MESSAGES);
        return limit >= 0
                && depth()
                                - waiting.stream()
                                        .filter(item -> item.isExpired(now))
                                        .count()
                        >= limit;
    }

    void arrived(Item item, long now) {
        if (rules.get(Setting.WHEN_FULL) != Setting.WhenFull.DROP_OLDEST) {
            assertThat(isFull(now)).as("full when %s came", item).isFalse();
        }
        item.arrival = ++arrivals;
        waiting.add(item);
    }

    void attach(Reader reader) {
        readers.add(reader);
        electSole();
    }

    void detach(Reader reader) {
        readers.remove(reader);
        waiting.addAll(reader.unsettled);
        owners.values().removeIf(owner -> owner == reader);
        sole = sole == reader ? null : sole;
        electSole();
    }

    Item delivered(Reader reader, int number, int failures, long now) {
        assertThat(reader.credit).as("credit").isPositive();
        // The news that a failed message was discarded may come after the delivery of one that had waited for it.
        mayBeFreed = excess() > 0 ? find(number) : null;
        Item item = nextFor(reader, now);
        assertThat(item).as("what is next for the reader that got %d", number).isNotNull();
        assertThat(List.of(number, failures)).as("number and failures").containsExactly(item.number, item.failures);
        assertThat(readers)
                .as("readers that should have had %s first", item)
                .noneMatch(other ->
                        outranks(other, reader) && other.credit > 0 && !other.mayRest && mayHave(other, item, now));
        mayBeFreed = null;
        waiting.remove(item);
        reader.unsettled.add(item);
        reader.credit--;
        item.wasOut = true;
        if (item.group != null) {
            owners.put(item.group, reader);
        }
        return item;
    }

    void settled(Reader reader, Item item, Settlement.Outcome outcome, long now) {
        reader.unsettled.remove(item);
        item.failures += outcome == Settlement.Outcome.FAIL ? 1 : 0;
        if (outcome == Settlement.Outcome.ACCEPT) {
            end(item, Fate.ACKNOWLEDGED);
        } else if (outcome == Settlement.Outcome.REJECT || item.failures >= rules.get(Setting.MAX_DELIVERIES)) {
            end(item, Fate.DEAD_LETTERED);
        } else {
            if (outcome == Settlement.Outcome.FAIL) {
                item.notBefore = now
                        + (long) (rules.millis(Setting.REDELIVERY_DELAY)
                                * Math.pow(rules.get(Setting.REDELIVERY_BACKOFF), item.failures - 1));
            }
            waiting.add(item);
        }
    }

    void expired(int number, long now) {
        Item item = takeWaiting(number);
        assertThat(item.isExpired(now)).as("%s has expired", item).isTrue();
        end(item, Fate.EXPIRED);
    }

    void discarded(int number) {
        assertThat(excess())
                .as("messages too many when %d was discarded", number)
                .isPositive();
        Comparator<Item> byAge = Comparator.comparingLong(item -> item.arrival);
        Item victim = find(number);
        switch (rules.get(Setting.EVICTION)) {
            case OLDEST -> assertThat(victim).isSameAs(Collections.min(waiting, byAge));
            case LOWEST_PRIORITY ->
                assertThat(victim)
                        .isSameAs(Collections.min(
                                waiting,
                                Comparator.<Item>comparingInt(item -> item.priority)
                                        .thenComparing(byAge)));
            case UNIQUE_PROPERTY -> {
                // Messages that have been out and come back may count only by their age.
                boolean choice = waiting.stream()
                        .anyMatch(item -> !item.wasOut
                                && waiting.stream().anyMatch(other -> !other.wasOut && other.supersedes(item)));
                assertThat(victim.superseded || (!choice && victim == Collections.min(waiting, byAge)))
                        .as("%s is the one to go", victim)
                        .isTrue();
            }
        }
        end(takeWaiting(number), Fate.DISCARDED);
    }

    /** How many messages there are past the limit. */
    long excess() {
        if (queue) {
            boolean drops = rules.get(Setting.WHEN_FULL) == Setting.WhenFull.DROP_OLDEST;
            return drops ? Math.min(waiting.size(), depth() - rules.get(Setting.MAX_MESSAGES)) : 0;
        }
        long limit = rules.get(Setting.PENDING_LIMIT);
        return limit < 0
                ? 0
                : waiting.size()
                        - limit
                        - readers.stream().mapToLong(reader -> reader.credit).sum();
    }

    void checkAtRest(long now) {
        assertThat(waiting).as("waiting though expired").noneMatch(item -> item.isExpired(now));
        assertThat(readers)
                .as("readers with credit and something to get")
                .noneMatch(reader -> reader.credit > 0 && nextFor(reader, now) != null);
    }

    private Item nextFor(Reader reader, long now) {
        return waiting.stream()
                .filter(item -> mayHave(reader, item, now))
                .min(order())
                .orElse(null);
    }

    private Comparator<Item> order() {
        return Comparator.<Item>comparingInt(item -> queue ? -item.priority : 0)
                .thenComparingLong(item -> item.arrival);
    }

    private boolean waitsForARetry(Item item, long now) {
        return item != mayBeFreed
                && waiting.stream()
                        .anyMatch(other -> item.group.equals(other.group)
                                && other.failures > 0
                                && other.notBefore > now
                                && !other.isExpired(now)
                                && order().compare(other, item) < 0);
    }

    private boolean mayHave(Reader reader, Item item, long now) {
        return (sole == null || sole == reader)
                && item.notBefore <= now
                && !item.isExpired(now)
                && (item.group == null
                        || (owners.getOrDefault(item.group, reader) == reader && !waitsForARetry(item, now)));
    }

    private boolean outranks(Reader first, Reader second) {
        boolean strict = rules.get(Setting.DISPATCH) == Setting.Dispatch.STRICT_ORDER;
        return first.priority == second.priority
                ? strict && readers.indexOf(first) < readers.indexOf(second)
                : first.priority > second.priority;
    }

    private void electSole() {
        if (sole == null) {
            sole = readers.stream()
                    .filter(reader -> reader.exclusive || rules.get(Setting.EXCLUSIVE))
                    .max(Comparator.comparingInt(reader -> reader.priority))
                    .orElse(null);
        }
    }

    private Item find(int number) {
        return waiting.stream()
                .filter(item -> item.number == number)
                .findAny()
                .orElseThrow(() -> new AssertionError(number + " is not waiting"));
    }

    private Item takeWaiting(int number) {
        Item item = find(number);
        waiting.remove(item);
        return item;
    }

    private void end(Item item, Fate fate) {
        assertThat(fates.put(item.number, fate))
                .as("the earlier fate of %s", item)
                .isNull();
    }

    static final class Item {
        int number;
        int priority;
        String group;
        String stock;
        long expiresAt;
        long notBefore;
        Delivery delivery;
        boolean superseded;

        private long arrival;
        private int failures;
        private boolean wasOut;

        boolean isExpired(long now) {
            return expiresAt != 0 && expiresAt <= now;
        }

        boolean supersedes(Item other) {
            return number > other.number && stock.equals(other.stock);
        }

        @Override
        public String toString() {
            return "message " + number;
        }
    }

    static final class Reader {
        final List<Item> unsettled = new ArrayList<>();
        int priority;
        boolean exclusive;
        long credit;
        long allowed;

        /** It has just released a message, for which the broker may let it wait a moment. */
        boolean mayRest;

        Inbox inbox;
    }
}
