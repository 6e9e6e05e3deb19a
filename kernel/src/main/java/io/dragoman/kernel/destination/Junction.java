package io.dragoman.kernel.destination;

import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.trace.Station;
import java.util.List;

/** What matches one address. {@link Junctions} keeps it up to date. */
final class Junction {
    final Rules rules;
    final Station station;

    /** How many reloads came before it. */
    final int edition;

    /** Whether the address is another partition's. Only its routes and rules then apply here. */
    final boolean foreign;

    final boolean keepsHistory;
    final boolean holds;

    /** Whether the rules change a message. */
    final boolean adjusts;

    /** Emptied once it is out of date. */
    List<Detour> forwards;

    List<Interest> audience = List.of();

    /** The copies that a virtual topic makes. */
    List<Detour> virtualForwards = List.of();

    long published;

    /** Counts the choices made for messages that go to any one subscription. */
    int turn;

    long generation;
    long bytes;

    Junction(Rules rules, List<Detour> forwards, Station station, int edition, boolean foreign) {
        this.foreign = foreign;
        this.station = station;
        this.edition = edition;
        this.rules = rules;
        this.forwards = forwards;
        keepsHistory = !foreign && rules.get(Setting.RECOVERY) != Setting.Recovery.NONE;
        holds = !foreign && rules.get(Setting.HOLD_UNTIL_SUBSCRIBED);
        adjusts = !rules.get(Setting.TTL).isZero() || rules.get(Setting.UNTYPED_BODY) != Setting.UntypedBody.BYTES;
    }

    /** Whether a message to this topic could end up anywhere. */
    boolean isHeard() {
        return !audience.isEmpty() || !forwards.isEmpty() || keepsHistory || holds;
    }
}
