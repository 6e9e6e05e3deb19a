package io.dragoman.kernel.destination;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.kernel.codec.ByteWriter;
import io.dragoman.kernel.codec.MessageCodec;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.journal.Catalog;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.limit.Quota;
import io.dragoman.kernel.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The notices that senders have asked for, should their messages expire unacknowledged. Each is sent when the last copy
 * of its message expires, unless some consumer has accepted one by then, whatever else has become of the copies.
 *
 * <p>A persistent message's is a catalog item: its number, when it is due, and the notice itself.
 */
final class FailureNotices {
    private static final int NOTICE_BYTES = 300;

    private final Facilities facilities;
    private final Consumer<Message> sender;
    private final Quota quota;
    private final Map<Long, Pending> byNumber = new HashMap<>();

    FailureNotices(Facilities facilities, Consumer<Message> sender) {
        this.facilities = facilities;
        this.sender = sender;
        quota = facilities.budget().quota("pending failure notices");
    }

    void requireRoom(Plan plan) {
        if (lastExpiry(plan) != 0) {
            quota.require(NOTICE_BYTES);
        }
    }

    /** Returns the notice's number, or 0 if the message never expires. */
    long add(Plan plan) {
        long dueAt = lastExpiry(plan);
        if (dueAt == 0) {
            return 0;
        }
        boolean persistent = plan.stops.stream().anyMatch(stop -> stop.message().persistent());
        Message notice = Event.about(Event.Kind.EXPIRED, plan.notifying(), dueAt)
                .to(requireNonNull(plan.controls.notifyFailure()))
                .correlation(plan.notifying().correlation())
                .persistent(persistent)
                .build();
        long number = facilities.storage().nextId();
        Catalog.Item item = null;
        if (persistent) {
            ByteWriter out = ItemKind.FAILURE_NOTICE.begin().putNumber(number).putNumber(dueAt);
            MessageCodec.write(out, List.of(notice));
            item = facilities.journal().catalog().add(out);
        }
        schedule(number, dueAt, notice, item);
        return number;
    }

    void cancel(long number) {
        Pending pending = byNumber.remove(number);
        if (pending != null) {
            pending.timer.cancel();
            quota.give(pending.bytes);
            if (pending.item != null) {
                pending.item.delete();
            }
        }
    }

    void recover(List<Catalog.Item> items) {
        ItemKind.FAILURE_NOTICE.forEach(
                items,
                (item, in) -> schedule(
                        in.getNumber(), in.getNumber(), MessageCodec.read(in).get(0), item));
    }

    private void schedule(long number, long dueAt, Message notice, Catalog.@Nullable Item item) {
        Timers.Timer timer = facilities.timers().at(dueAt, () -> {
            cancel(number);
            sender.accept(notice);
        });
        Pending pending = new Pending(timer, item, NOTICE_BYTES + 2L * notice.footprint());
        byNumber.put(number, pending);
        quota.take(pending.bytes);
    }

    private static long lastExpiry(Plan plan) {
        return plan.stops.stream()
                .mapToLong(stop -> stop.message().expiresAt())
                .max()
                .orElse(0);
    }

    private record Pending(Timers.Timer timer, Catalog.@Nullable Item item, long bytes) {}
}
