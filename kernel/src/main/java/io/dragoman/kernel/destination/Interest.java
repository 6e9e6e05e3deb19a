package io.dragoman.kernel.destination;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.selector.Selector;
import org.jspecify.annotations.Nullable;

/**
 * One feed's wish for the messages of some topics.
 *
 * @param assurance the most that is wanted; a message that would go at most once is not stored for this feed
 * @param owner whose messages are local, if anyone's
 * @param noLocal whether local messages are left out
 * @param presentOnly whether what would go at most once is left out while the feed has no consumer
 * @param subscription the session's subscription that this stands for, if any
 */
public record Interest(
        Feed feed,
        AddressPattern pattern,
        Assurance assurance,
        @Nullable Selector selector,
        @Nullable ClientName owner,
        boolean noLocal,
        boolean presentOnly,
        @Nullable Subscription subscription) {

    /** Whether the message would be delivered at least once. */
    boolean assures(Message message) {
        return message.persistent() && assurance != Assurance.AT_MOST_ONCE;
    }
}
