package io.dragoman.kernel.feed;

import io.dragoman.api.message.Address;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.time.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long one subscription's consumers have been behind. They are slow once that is a second or has cost a message, and
 * until they catch up.
 */
final class Lag {
    private static final long PATIENCE_MILLIS = 1000;

    // A consumer that keeps just falling behind is reported no more often than this.
    private static final long REPORT_MILLIS = 10_000;

    private final Feed feed;
    private final Timers timers;
    private @Nullable Address topic;
    private Timers.@Nullable Timer timer;
    private long since;
    private long timeoutMillis;
    private long reportedAt;
    private boolean slow;

    Lag(Feed feed) {
        this.feed = feed;
        timers = feed.facilities.timers();
    }

    boolean isSlow() {
        return slow;
    }

    void behind(Address latestTopic, Rules rules, boolean discarded) {
        if (topic == null) {
            since = timers.now();
        }
        topic = latestTopic;
        timeoutMillis = rules.millis(Setting.SLOW_CONSUMER_TIMEOUT);
        if (discarded) {
            becomeSlow(latestTopic);
        }
        setTimer();
    }

    /** The timer is left to run out: a busy subscription falls behind and catches up many times a second. */
    void end() {
        topic = null;
        slow = false;
    }

    private void setTimer() {
        long dueAt = Math.min(
                slow ? Timers.NEVER : since + PATIENCE_MILLIS,
                timeoutMillis == 0 ? Timers.NEVER : Timers.plus(since, timeoutMillis));
        // A timer never waits long, so that it does not keep a deleted feed in memory.
        if (dueAt != Timers.NEVER && timer == null) {
            timer = timers.at(Math.min(dueAt, timers.now() + PATIENCE_MILLIS), this::check);
        }
    }

    private void check() {
        timer = null;
        if (topic == null) {
            return;
        }
        long behindMillis = timers.now() - since;
        boolean tooLong = timeoutMillis != 0 && behindMillis >= timeoutMillis;
        if (tooLong || behindMillis >= PATIENCE_MILLIS) {
            becomeSlow(topic);
        }
        if (tooLong) {
            Refusal why = new Refusal(
                    Refusal.Reason.TOO_SLOW,
                    "the consumer has not kept up with " + topic + " for " + behindMillis
                            + " ms (slow_consumer_timeout)");
            List.copyOf(feed.dispatcher.takers()).forEach(taker -> taker.expel(why));
        } else {
            setTimer();
        }
    }

    private void becomeSlow(Address on) {
        if (!slow && timers.now() - reportedAt >= REPORT_MILLIS) {
            reportedAt = timers.now();
            feed.aftermath.slow(feed, on);
        }
        slow = true;
    }
}
