package io.dragoman.kernel.destination;

import static java.util.stream.Collectors.joining;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.journal.Journal;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.Transform;
import io.dragoman.kernel.trace.Party;
import io.dragoman.kernel.trace.Story;
import io.dragoman.kernel.trace.TraceEvent.Step;
import io.dragoman.kernel.trace.Tracer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts what happens to a send into words, for traces. Call it only while one is on. */
final class SendTrace {
    private SendTrace() {}

    /** Tells of its arrival and its routes. Null if no trace covers it. */
    static @Nullable Story begin(Tracer tracer, Plan plan) {
        List<Address> places = new ArrayList<>();
        plan.forEachPlace(places::add);
        Story story = begin(tracer, plan.message, places, plan.sender);
        if (story != null) {
            for (Detour.Leg leg : plan.legs()) {
                String how = leg.forward().moves() ? "moved from " : "copied from ";
                story.at(leg.target())
                        .tell(
                                Step.ROUTED,
                                null,
                                how + leg.from() + " by " + leg.forward().name() + through(leg.forward()));
            }
        }
        return story;
    }

    static void refused(Tracer tracer, Message message, Party sender, Refusal why) {
        Story story = begin(tracer, message, new ArrayList<>(List.of(message.address())), sender);
        if (story != null) {
            story.tell(Step.REFUSED, sender, why.description());
        }
    }

    /** Call it before the entries with this id are added. */
    static void arrives(Tracer tracer, Story story, Plan.Stop stop, long id) {
        Story there = story.at(stop.message().address());
        tracer.follow(id, there);
        if (stop.retains()) {
            there.tell(Step.RETAINED, null, "replaces the topic's retained value");
        } else if (stop.junction().keepsHistory) {
            there.tell(Step.RETAINED, null, "kept for late subscribers");
        }
    }

    static void end(Journal journal, Story story, Plan plan, boolean matched, boolean stored) {
        if (!matched) {
            int audience = plan.stops.stream()
                    .mapToInt(stop -> stop.junction().audience.size())
                    .sum();
            story.tell(
                    Step.UNMATCHED,
                    null,
                    audience == 0
                            ? "no subscription matches, and no route leads to one or to a queue"
                            : "the subscriptions that match (" + audience + ") left it out: by a selector, as their"
                                    + " own, or as not persistent while they are away");
        }
        if (stored) {
            journal.afterSync(() -> story.tell(Step.STORED, null, "the store has it"));
        }
    }

    private static String through(Forward forward) {
        return forward.isTransforming()
                ? forward.transforms().stream().map(Transform::name).collect(joining(", ", ", through ", ""))
                : "";
    }

    private static @Nullable Story begin(Tracer tracer, Message message, List<Address> places, @Nullable Party sender) {
        Address origin = DeadLetters.lastAddressOf(message);
        if (origin != null) {
            places.add(origin);
        }
        Story story = tracer.begin(places, sender);
        if (story != null) {
            Identifier id = message.id();
            story.tell(
                    Step.RECEIVED,
                    sender,
                    message.body().content().length() + " bytes, "
                            + (message.persistent() ? "persistent" : "not persistent")
                            + (id == null ? "" : ", id " + id.asText())
                            + (origin == null ? "" : ", a dead letter from " + origin)
                            + (sender == null ? ", sent by the broker" : ""));
        }
        return story;
    }
}
