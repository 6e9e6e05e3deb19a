package io.dragoman.stomp;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The agreed intervals between heart-beats. Zero means that there are none in that direction.
 *
 * <p>A hidden browser tab runs its timers once a minute, so a beat that is due each minute may come a minute late. Over
 * WebSocket the broker therefore asks for no more than that, and waits for longer than two.
 */
record HeartBeats(long outgoingMillis, long incomingMillis, boolean webSocket) {
    private static final long MIN_MILLIS = 500;
    private static final long MIN_FROM_BROWSER_MILLIS = 60_000;
    private static final long BROWSER_GRACE_MILLIS = 30_000;
    private static final Pattern OFFER = Pattern.compile(" *(\\d{1,12}) *, *(\\d{1,12}) *");

    static HeartBeats negotiate(Frame connect, Version version, boolean webSocket) {
        String offer = connect.text(Header.HEART_BEAT);
        if (offer == null || version == Version.V1_0) {
            return new HeartBeats(0, 0, webSocket);
        }
        Matcher intervals = OFFER.matcher(offer);
        if (!intervals.matches()) {
            throw connect.mistaken(Header.HEART_BEAT, "two numbers of milliseconds, such as 10000,10000");
        }
        return new HeartBeats(
                noneOrAtLeast(intervals.group(2), MIN_MILLIS),
                noneOrAtLeast(intervals.group(1), webSocket ? MIN_FROM_BROWSER_MILLIS : MIN_MILLIS),
                webSocket);
    }

    /** The value for the CONNECTED frame. */
    String header() {
        return outgoingMillis + "," + incomingMillis;
    }

    /** A little less than agreed, since some clients allow no lateness at all. */
    Duration sendEvery() {
        return Duration.ofMillis(outgoingMillis - outgoingMillis / 5);
    }

    Duration silenceLimit() {
        return Duration.ofMillis(2 * incomingMillis + (webSocket ? BROWSER_GRACE_MILLIS : 0));
    }

    private static long noneOrAtLeast(String offered, long minMillis) {
        long millis = Long.parseLong(offered);
        return millis == 0 ? 0 : Math.max(millis, minMillis);
    }
}
