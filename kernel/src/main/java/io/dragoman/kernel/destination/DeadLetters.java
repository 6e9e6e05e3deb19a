package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Backlog;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Selection;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.routing.Policy;
import io.dragoman.kernel.routing.Rules;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows when a message is given up, and sends it where the policy says.
 *
 * <p>A dead letter is a new message, so the old one may have to be read first. Its entry then moves to a backlog of this
 * class's, in the very write that removes it from its feed: the settlement is atomic, and neither a crash nor the
 * feed's deletion can lose it. A durable one's catalog item is its entry id and the reason.
 */
final class DeadLetters {
    private static final int MAX_REASON_LENGTH = 1000;

    private final Facilities facilities;
    private final List<Policy> policies;
    private final Consumer<Message> sender;
    private final Queue<Letter> unsent = new ArrayDeque<>();
    private @Nullable Backlog backlog;
    private boolean sending;

    DeadLetters(Facilities facilities, List<Policy> policies, Consumer<Message> sender) {
        this.facilities = facilities;
        this.policies = List.copyOf(policies);
        this.sender = sender;
    }

    int maxDeliveries(Address address) {
        return Rules.at(address, policies).maxDeliveries();
    }

    /** Whether this is a queue that is its own dead-letter queue. */
    boolean isLastResort(@Nullable Address queue) {
        return queue != null && Rules.at(queue, policies).deadLetter().equals(queue);
    }

    /** Takes over the message of an entry that the caller then removes. */
    void take(Entry entry, String cause) {
        String reason = oneShortLine(cause);
        Message message = entry.message();
        // A consumer may give up a thousand large messages at once, which must not all go into one write.
        if (message != null && unsent.isEmpty() && !facilities.storage().isStrained()) {
            send(message, reason);
            return;
        }
        Catalog catalog = facilities.journal().catalog();
        if (backlog == null) {
            backlog = facilities.storage().durableBacklog(catalog.add(ItemKind.DEAD_LETTER_BACKLOG.begin()));
        }
        boolean durable = entry.has(Entry.DURABLE);
        Entry copy = backlog.addCopy(facilities.storage().nextId(), entry, durable ? Entry.DURABLE : 0);
        add(
                copy,
                reason,
                durable
                        ? catalog.add(ItemKind.DEAD_LETTER
                                .begin()
                                .putNumber(copy.id())
                                .putText(reason))
                        : null);
    }

    /** Sends a message that is in memory. */
    void send(Message message, String reason) {
        Property why = Property.typed(Property.REASON, reason);
        Property source = Property.typed(Property.SOURCE, message.address().toString());
        sender.accept(message.toBuilder()
                .address(Rules.at(message.address(), policies).deadLetter())
                .overrideProperties(message.amended() ? List.of(why) : List.of(source, why))
                .amended(true)
                .expiresAt(0)
                .notBefore(0)
                .retain(false)
                .build());
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.DEAD_LETTER_BACKLOG.forEach(
                items, (item, in) -> backlog = facilities.storage().durableBacklog(item));
        ItemKind.DEAD_LETTER.forEach(items, (item, in) -> {
            Entry entry = requireNonNull(backlog).find(Message.DEFAULT_PRIORITY, in.getNumber());
            add(requireNonNull(entry), in.getText(), item);
        });
    }

    private void add(Entry entry, String reason, Catalog.@Nullable Item item) {
        requireNonNull(backlog).take(entry);
        unsent.add(new Letter(entry, reason, item));
        if (!sending) {
            sending = true;
            sendSoon();
        }
    }

    private void sendSoon() {
        facilities
                .timers()
                .after(0, () -> facilities.storage().loader().load(Integer.MAX_VALUE, this::choose, this::sendFirst));
    }

    private void choose(Selection selection) {
        for (Letter letter : unsent) {
            if (!selection.add(letter.entry)) {
                return;
            }
        }
    }

    private void sendFirst(List<Entry> loaded) {
        for (Entry entry : loaded) {
            Letter letter = unsent.remove();
            send(requireNonNull(entry.message()), letter.reason);
            requireNonNull(backlog).remove(entry);
            if (letter.item != null) {
                letter.item.delete();
            }
        }
        sending = !unsent.isEmpty();
        if (sending) {
            facilities.journal().afterSync(this::sendSoon);
        }
    }

    /** A reason is a client's text, and must not make the dead letter unreadable to a protocol that is strict. */
    private static String oneShortLine(String reason) {
        StringBuilder line = new StringBuilder();
        reason.codePoints().limit(MAX_REASON_LENGTH).forEach(codePoint -> {
            int type = Character.getType(codePoint);
            boolean printable =
                    type != Character.CONTROL && type != Character.SURROGATE && type != Character.UNASSIGNED;
            line.appendCodePoint(printable ? codePoint : ' ');
        });
        return line.toString();
    }

    private record Letter(Entry entry, String reason, Catalog.@Nullable Item item) {}
}
