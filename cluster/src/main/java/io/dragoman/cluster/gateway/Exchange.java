package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One request of a client's, from when it is made until it is answered. It may ask several partitions, in several rounds.
 * Confined to the connection's thread.
 */
final class Exchange {
    /** How it keeps its place among the client's other requests. */
    enum Pace {
        /** Later requests follow it at once. Their answers follow its own. */
        PIPELINED,
        /** Later requests wait for its answer, since they could reach another partition first and miss its effect. */
        BARRIER,
        /** It is answered whenever it is done, and nothing waits for that. */
        UNORDERED
    }

    final List<Integer> partitions;
    final Pace pace;
    final long position;

    private final Itinerary owner;
    private final Consumer<Exchange> start;
    private int weightBytes;
    private int stoppers;

    // What is to be heard once all earlier exchanges have been: its own answer, and what its partitions said next.
    private @Nullable Runnable answer;
    private @Nullable List<Runnable> followers;
    private boolean ready;
    private boolean released;
    private @Nullable Leg lastHeard;

    Exchange(
            Itinerary owner,
            long position,
            List<Integer> partitions,
            Pace pace,
            int weightBytes,
            Consumer<Exchange> start) {
        this.owner = owner;
        this.position = position;
        this.partitions = partitions;
        this.pace = pace;
        this.weightBytes = weightBytes;
        this.start = start;
        released = pace == Pace.UNORDERED;
        owner.flow().count(weightBytes);
    }

    /** Its legs are open, and it is its turn. */
    void start() {
        partitions.forEach(partition -> owner.leg(partition).holds++);
        start.accept(this);
    }

    Leg leg(int partition) {
        return owner.leg(partition);
    }

    /** Asks some of its partitions. With none it goes on at once. */
    void ask(List<Integer> some, Command command, Consumer<Answers> then) {
        ask(some, partition -> command, then);
    }

    void ask(List<Integer> some, IntFunction<Command> commands, Consumer<Answers> then) {
        Round round = new Round(some.size(), then);
        for (int partition : some) {
            owner.leg(partition).ask(commands.apply(partition), round);
        }
        if (some.isEmpty()) {
            then.accept(round.answers);
        }
    }

    void finish(Completion completion, @Nullable Refusal refusal) {
        finish(() -> completion.done(refusal));
    }

    /** The answer runs in its turn. If it is null there is none. */
    void finish(@Nullable Runnable toPlugin) {
        partitions.forEach(partition -> owner.leg(partition).holds--);
        owner.flow().countStoppers(-stoppers);
        stopCounting();
        if (!released) {
            answer = toPlugin;
            ready = true;
        } else if (toPlugin != null) {
            owner.inTurn(requireNonNull(lastHeard), toPlugin);
        }
        owner.passed(this);
    }

    boolean isReady() {
        return ready;
    }

    /** Says whether the task now waits for this exchange's answer. */
    boolean follow(Runnable task) {
        if (!released) {
            followers = followers == null ? new ArrayList<>(2) : followers;
            followers.add(task);
        }
        return !released;
    }

    /** All earlier exchanges have been answered. */
    void release() {
        released = true;
        if (answer != null) {
            owner.callPlugin(answer);
        }
        if (followers != null) {
            followers.forEach(owner::callPlugin);
        }
        answer = null;
        followers = null;
    }

    private void stopCounting() {
        owner.flow().count(-weightBytes);
        weightBytes = 0;
    }

    /** One question to some partitions. */
    final class Round {
        private final Answers answers = new Answers();
        private final Consumer<Answers> then;
        private int missing;

        private Round(int asked, Consumer<Answers> then) {
            this.then = then;
            missing = asked;
        }

        void answered(Leg leg, Notice.Done done) {
            if (!released && (leg.lastAnswered == null || leg.lastAnswered.position < position)) {
                leg.lastAnswered = Exchange.this;
            }
            if (lastHeard == null || leg.isBehind(lastHeard)) {
                lastHeard = leg;
            }
            answers.add(leg.partition, done);
            if (--missing == 0) {
                then.accept(answers);
            }
        }

        /** The partition counts its memory from now on, and other requests overtake it. */
        void heldBack(boolean stopsInput) {
            stopCounting();
            if (stopsInput) {
                stoppers++;
                owner.flow().countStoppers(1);
            }
            ready = true;
            owner.passed(Exchange.this);
        }
    }
}
