package io.dragoman.cluster.gateway;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.relay.Command;
import io.dragoman.cluster.relay.Notice;
import io.dragoman.cluster.roster.View;
import io.dragoman.kernel.link.Wire;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One client's legs, and the order of what passes over them. Requests leave in the order in which they were made, each once
 * its legs are open. Answers are heard in that order too, and a delivery never before an answer that its partition gave
 * first. Confined to the connection's thread.
 *
 * <p>If a leg that holds anything is lost, the session ends. To its client, that is a broker that has restarted.
 */
final class Itinerary {
    static final int REQUEST_BYTES = 128;

    private final Gateway gateway;
    private final Wire wire;
    private final Traveller traveller;
    private final InputFlow flow;
    private final Map<Integer, Leg> legs = new HashMap<>(2);
    private final Deque<Exchange> unsent = new ArrayDeque<>(2);
    private final Deque<Exchange> unanswered = new ArrayDeque<>(2);
    private @Nullable Exchange barrier;
    private long lastPosition;
    private boolean advancing;
    private boolean inBatch;
    private boolean silent;
    private boolean closed;

    /** The session, as its itinerary needs it. */
    interface Traveller {
        Command.Open openingIn(int partition);

        /** It is to {@link #admit} the leg, now or later. */
        void opened(Leg leg, Notice.Opened opened);

        /** A delivery, or other news. Called in its turn. */
        void heard(Leg leg, Notice notice);

        void ended(Refusal why);

        /** All legs have closed, in whichever way. */
        void closed();

        /** Whether so many deliveries wait here that the partitions are to send no more. */
        boolean isBackedUp();
    }

    Itinerary(Gateway gateway, Wire wire, Traveller traveller) {
        this.gateway = gateway;
        this.wire = wire;
        this.traveller = traveller;
        flow = new InputFlow(gateway, wire);
    }

    Gateway gateway() {
        return gateway;
    }

    InputFlow flow() {
        return flow;
    }

    Leg leg(int partition) {
        return requireNonNull(legs.get(partition));
    }

    /** Those that it has, or is about to. */
    List<Integer> partitions() {
        return List.copyOf(legs.keySet());
    }

    /** Makes a request, which starts once it is its turn and it has a leg in each of these partitions. */
    void submit(List<Integer> partitions, Exchange.Pace pace, int weightBytes, Consumer<Exchange> start) {
        if (silent || closed) {
            return;
        }
        Exchange exchange = new Exchange(this, ++lastPosition, partitions, pace, weightBytes, start);
        if (pace != Exchange.Pace.UNORDERED) {
            unanswered.add(exchange);
        }
        unsent.add(exchange);
        reach(partitions);
        advance();
    }

    /** A request of one round, which is refused if any partition refuses it. */
    void ask(List<Integer> partitions, Exchange.Pace pace, int weightBytes, Command command, Completion completion) {
        submit(
                partitions,
                pace,
                weightBytes,
                exchange ->
                        exchange.ask(partitions, command, answers -> exchange.finish(completion, answers.refusal())));
    }

    /** A command with no answer. Like any other it waits its turn. */
    void tell(Leg leg, Command command) {
        if (unsent.isEmpty() && barrier == null) {
            leg.tell(command);
        } else {
            inOrder(List.of(), () -> leg.tell(command));
        }
    }

    /** Does something with these partitions' legs, after the requests so far have left. */
    void inOrder(List<Integer> partitions, Runnable step) {
        submit(partitions, Exchange.Pace.UNORDERED, REQUEST_BYTES, exchange -> {
            step.run();
            exchange.finish(null);
        });
    }

    /** Starts opening the legs that are missing, and says whether all can be used. */
    boolean reach(List<Integer> partitions) {
        boolean usable = true;
        for (int i = 0; i < partitions.size(); i++) {
            Leg leg = legs.get(partitions.get(i));
            if (leg == null) {
                leg = new Leg(this, traveller.openingIn(partitions.get(i)));
                legs.put(leg.partition, leg);
                leg.connect();
            }
            usable &= leg.isUsable();
        }
        return usable;
    }

    void admit(Leg leg) {
        leg.makeUsable();
        advance();
    }

    /** Closes one leg, which nothing is using. */
    void drop(Leg leg) {
        legs.remove(leg.partition);
        leg.close(new Command.Close(leg.seen));
    }

    /** The client has gone. What it has asked so far is still carried out. */
    void close() {
        Map<Leg, Long> seen = new HashMap<>();
        legs.values().forEach(leg -> seen.put(leg, leg.seen));
        inOrder(List.of(), () -> closeLegs(leg -> new Command.Close(seen.getOrDefault(leg, 0L))));
        silent = true;
    }

    /** Ends the session at once, and drops what is unanswered. */
    void end(Refusal why) {
        if (!closed) {
            closeLegs(leg -> new Command.Abandon(leg.seen));
            callPlugin(() -> traveller.ended(why));
            silent = true;
        }
    }

    /** Acts on a new view of the cluster. */
    void review() {
        View view = gateway.view();
        if (view.refusesClients()) {
            end(gateway.turningAway(view));
        } else {
            List.copyOf(legs.values()).forEach(Leg::review);
        }
    }

    void opened(Leg leg, Notice.Opened opened) {
        traveller.opened(leg, opened);
    }

    void heard(Leg leg, Notice notice) {
        inTurn(leg, () -> traveller.heard(leg, notice));
    }

    void lost(Leg leg) {
        if (leg.holds > 0) {
            end(new Refusal(Refusal.Reason.SHUTTING_DOWN, "the leader of partition " + leg.partition + " has changed"));
        } else {
            legs.remove(leg.partition);
            advance();
        }
    }

    /** Has the plugin hear something of a partition's, after the answers that this has given. */
    void inTurn(Leg leg, Runnable toPlugin) {
        if (leg.lastAnswered == null || !leg.lastAnswered.follow(toPlugin)) {
            callPlugin(toPlugin);
        }
    }

    /** An exchange holds up no other any longer. */
    void passed(Exchange exchange) {
        barrier = barrier == exchange ? null : barrier;
        if (exchange.pace != Exchange.Pace.UNORDERED) {
            touch();
            while (!unanswered.isEmpty() && unanswered.element().isReady()) {
                unanswered.remove().release();
            }
        } else if (flow.isHeld()) {
            gateway.later(this::touch); // No answer may be left to come and resume the input.
        }
        advance();
    }

    void callPlugin(Runnable call) {
        if (silent) {
            return;
        }
        touch();
        wire.beforeAnswer();
        try {
            call.run();
        } catch (Throwable pluginFault) {
            wire.failed(pluginFault);
            close();
        }
    }

    void endBatch() {
        inBatch = false;
        wire.flush();
        if (!silent) {
            if (!wire.congested()) {
                socketDrained();
            }
            flow.resumeIfEased();
        }
    }

    void socketDrained() {
        if (!inBatch && !traveller.isBackedUp()) {
            legs.values().forEach(Leg::socketDrained);
        }
    }

    private void touch() {
        if (!inBatch && !silent) {
            inBatch = true;
            gateway.touched(this);
        }
    }

    private void advance() {
        if (advancing) {
            return;
        }
        advancing = true;
        while (!closed && barrier == null && !unsent.isEmpty() && reach(unsent.element().partitions)) {
            Exchange next = unsent.remove();
            barrier = next.pace == Exchange.Pace.BARRIER ? next : null;
            next.start();
        }
        advancing = false;
    }

    private void closeLegs(Function<Leg, Command> farewell) {
        closed = true;
        legs.values().forEach(leg -> leg.close(farewell.apply(leg)));
        flow.close();
        traveller.closed();
        gateway.forget(this);
    }
}
