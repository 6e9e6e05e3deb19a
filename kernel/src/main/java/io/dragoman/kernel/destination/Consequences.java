package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.feed.Aftermath;
import io.dragoman.kernel.feed.Feed;
import io.dragoman.kernel.policy.Setting;

/** Takes what happens in feeds to the parts that act on it. */
final class Consequences implements Aftermath {
    private final Destinations destinations;

    Consequences(Destinations destinations) {
        this.destinations = destinations;
    }

    @Override
    public void accepted(Entry entry, boolean reported) {
        if (entry.marks().notice() != 0) {
            destinations.failureNotices().cancel(entry.marks().notice());
        }
        if (reported) {
            destinations.events().report(Setting.Report.CONSUMED, entry);
        }
    }

    @Override
    public void discarded(Entry entry, boolean reported) {
        if (reported) {
            destinations.events().report(Setting.Report.DISCARDED, entry);
        }
    }

    @Override
    public void deadLetter(Entry entry, String reason) {
        destinations.deadLetters().take(entry, reason);
    }

    @Override
    public void orphaned(Entry entry) {
        destinations.anyOne().adopt(entry);
    }

    @Override
    public void deleted(Feed feed) {
        destinations.feeds().forget(feed);
    }

    @Override
    public void ended() {
        destinations.anyOne().forgetEnded();
    }

    @Override
    public void expired(Message message, boolean deadLetter) {
        destinations.events().about(Event.Kind.EXPIRED, message, null);
        if (deadLetter) {
            destinations.deadLetters().send(message, "expired");
        }
    }

    @Override
    public void slow(Feed subscription, Address topic) {
        destinations.events().slowConsumer(subscription, topic);
    }

    @Override
    public void takersChanged(Feed queue) {
        destinations.demands().takersChanged(queue);
    }
}
