package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Settlement;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.trace.Story;
import io.dragoman.kernel.trace.TraceEvent.Step;
import org.jspecify.annotations.Nullable;

/** Puts what happens in a feed into words, for traces. Call it only while one is on, and before the entry is removed. */
final class FeedTrace {
    private FeedTrace() {}

    static void tell(Feed feed, Entry entry, Step step, String detail) {
        Story story = storyOf(feed, entry);
        if (story != null) {
            story.tell(step, null, feed.isQueue() ? null : feed.name(), detail + " in " + describe(feed));
        }
    }

    static void delivered(Feed feed, Entry entry, Message message, Taker taker) {
        Story story = storyOf(feed, entry);
        if (story != null) {
            story.delivered(message, taker.party, "from " + describe(feed) + ", attempt " + (entry.failures() + 1L));
        }
    }

    static void settled(Feed feed, Entry entry, Settlement settlement, @Nullable Taker taker) {
        Story story = storyOf(feed, entry);
        if (story == null) {
            return;
        }
        String verdict = switch (settlement.outcome()) {
            case ACCEPT -> "accepted";
            case RELEASE -> "released";
            case FAIL -> "failed";
            case REJECT -> "rejected";
            case UNDELIVERABLE -> "undeliverable";
            case EXPIRE -> "found expired";
        };
        String detail = verdict + (settlement.reason().isEmpty() ? "" : ": " + settlement.reason());
        if (taker == null) {
            tell(feed, entry, Step.SETTLED, detail + ", its consumer having gone,");
        } else {
            story.tell(Step.SETTLED, taker.party, detail);
        }
    }

    private static @Nullable Story storyOf(Feed feed, Entry entry) {
        Message message = entry.message();
        Address inMemory = message == null ? entry.address : message.address();
        return feed.facilities.tracer().of(entry.id(), feed.isQueue() ? feed.queue() : inMemory);
    }

    private static String describe(Feed feed) {
        return feed.isQueue() ? "the queue" : "the subscription " + feed.name();
    }
}
