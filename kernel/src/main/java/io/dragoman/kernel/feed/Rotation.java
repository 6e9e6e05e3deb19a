package io.dragoman.kernel.feed;

import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is among one feed's takers that may have room: the highest priority, and within it the one that has
 * waited longest, or under strict order the oldest. While there is an exclusive taker, the others are shut out.
 */
final class Rotation {
    private static final Comparator<Taker> ORDER = (first, second) -> first.priority == second.priority
            ? Long.compare(first.turn, second.turn)
            : Integer.compare(second.priority, first.priority);

    boolean paused;

    private final List<Taker> takers = new ArrayList<>(1);
    private final Queue<Taker> ready = new PriorityQueue<>(1, ORDER);
    private final List<Taker> skipped = new ArrayList<>(0);
    private @Nullable Taker sole;
    private @Nullable Taker awaited;
    private boolean strict;
    private boolean allExclusive;
    private boolean hasPriorities;
    private long lastTurn;

    Rotation(Rules rules) {
        follow(rules);
    }

    void follow(Rules rules) {
        strict = rules.get(Setting.DISPATCH) == Setting.Dispatch.STRICT_ORDER;
        allExclusive = rules.get(Setting.EXCLUSIVE);
        if (sole == null || !isExclusive(sole)) {
            chooseSole();
        }
    }

    List<Taker> takers() {
        return takers;
    }

    void attach(Taker taker) {
        takers.add(taker);
        hasPriorities |= taker.priority != 0;
        taker.turn = ++lastTurn;
        if (sole == null && isExclusive(taker)) {
            sole = taker;
        }
    }

    void detach(Taker taker) {
        takers.remove(taker);
        if (taker.inRotation) {
            taker.inRotation = false;
            ready.remove(taker);
            skipped.remove(taker);
        }
        if (taker == sole) {
            chooseSole();
        }
    }

    boolean isShutOut(Taker taker) {
        return (paused || (sole != null && taker != sole)) && !taker.browses();
    }

    void enter(Taker taker) {
        if (!taker.inRotation) {
            taker.inRotation = true;
            ready.add(taker);
        }
    }

    void enterAllAbove(Taker taker) {
        for (int i = 0; (strict || hasPriorities) && i < takers.size(); i++) {
            if (outranks(takers.get(i), taker)) {
                enter(takers.get(i));
            }
        }
    }

    boolean hasNext() {
        return !ready.isEmpty();
    }

    /** Under round robin, a taker that has been served goes to the back. */
    void countTurn(Taker taker) {
        if (!strict) {
            taker.turn = ++lastTurn;
        }
    }

    /** The next taker of this round. The caller gives it back with one of the four calls below. */
    @Nullable
    Taker next() {
        Taker next = ready.peek();
        return next != null && awaited != null && outranks(awaited, next) ? null : ready.poll();
    }

    void served(Taker taker) {
        countTurn(taker);
        if (taker.inRotation) {
            ready.add(taker);
        }
    }

    /** It keeps its place, but has no further turn in this round. */
    void skip(Taker taker) {
        if (taker.inRotation) {
            skipped.add(taker);
        }
    }

    /** Like {@link #skip}, and those that rank below it have no turn either: it only waits for the disk. */
    void keepTurn(Taker taker) {
        skip(taker);
        awaited = taker;
    }

    /** It has no turn until it enters again. */
    void leave(Taker taker) {
        taker.inRotation = false;
    }

    void endRound() {
        awaited = null;
        if (!skipped.isEmpty()) {
            ready.addAll(skipped);
            skipped.clear();
        }
    }

    private void chooseSole() {
        sole = null;
        for (Taker next : takers) {
            if (isExclusive(next) && (sole == null || next.priority > sole.priority)) {
                sole = next;
            }
        }
    }

    private boolean outranks(Taker first, Taker second) {
        return strict ? ORDER.compare(first, second) < 0 : first.priority > second.priority;
    }

    private boolean isExclusive(Taker taker) {
        return (allExclusive || taker.exclusive) && !taker.browses() && !taker.isOnDemand();
    }
}
