package io.dragoman.server.bridge;

/**
 * Finds the message that makes a broker hang up, which is the only way that some have to refuse one. When connections keep
 * ending on the same unanswered message, those that were on their way are sent one at a time. One that then ends several
 * more is given up. Confined to the bridge's loop.
 */
final class Suspects {
    private static final int HANG_UPS_TO_SUSPECT = 2;
    private static final int HANG_UPS_TO_GIVE_UP = 3;

    private long suspect;
    private int hangUps;
    private int hangUpsAlone;
    private int toSendAlone;

    void hungUpOn(long oldestUnanswered, int unanswered) {
        if (oldestUnanswered != suspect) {
            suspect = oldestUnanswered;
            hangUps = 0;
            hangUpsAlone = 0;
        }
        if (areSentAlone()) {
            hangUpsAlone++;
        } else if (++hangUps >= HANG_UPS_TO_SUSPECT) {
            toSendAlone = unanswered;
        }
    }

    void answered(long number) {
        toSendAlone = Math.max(0, toSendAlone - 1);
        if (number == suspect) {
            hangUps = 0;
            hangUpsAlone = 0;
        }
    }

    boolean areSentAlone() {
        return toSendAlone > 0;
    }

    boolean isGuilty(long number) {
        return number == suspect && hangUpsAlone >= HANG_UPS_TO_GIVE_UP;
    }
}
