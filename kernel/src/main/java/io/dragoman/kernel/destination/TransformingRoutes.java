package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.kernel.routing.Forward;

/** The {@link Planner}'s way along a route that has transformers. */
record TransformingRoutes(
        Planner planner, Transformers transformers, Facilities facilities, Destinations destinations) {
    /** Says whether the route took the message, as it does one that it fails on. */
    boolean follow(Detour detour, Message message, Plan plan) {
        plan.meetTransformer();
        try {
            Transformed result = transformers.apply(detour.forward(), message);
            if (!detour.forward().selects(result.message())) {
                return false;
            }
            Message cleared = clear(message, result, plan);
            if (cleared.address().equals(message.address())) {
                planner.takeLegs(detour, cleared, plan);
            } else {
                readdress(detour, message, cleared, plan);
            }
        } catch (Untransformed failure) {
            Address letters = facilities.policies().at(message.address()).get(Setting.DEAD_LETTER);
            plan.fail(failure, letters.isQueue() ? destinations.queues().find(letters.name()) : null);
            if (failure.missing) {
                transformers.report(failure, "waits if it is persistent, and is otherwise dead-lettered");
            }
        }
        return true;
    }

    /** Treats what the transformers took out of the message as if its sender had sent it openly. */
    private Message clear(Message before, Transformed result, Plan plan) {
        Message message = result.message();
        Controls asked = result.controls();
        Address replyTo = message.replyTo();
        if (replyTo != null && !replyTo.equals(before.replyTo())) {
            plan.clearance.checkReplyTo(replyTo);
        }
        if (asked.notifyFailure() != null) {
            plan.clearance.checkSend(asked.notifyFailure());
        }
        if (asked.equals(Controls.NONE) || plan.clearance.equals(transformers.unknownSender())) {
            return message;
        }
        if (asked.notifyFailure() != null && plan.controls.notifyFailure() == null) {
            plan.meetTransformer().notifying = message;
        }
        plan.controls = plan.controls.or(asked);
        return asked.delayMillis() < 0 ? message : planner.delayed(message, asked.delayMillis());
    }

    // No check of the routes can rule out a cycle through an address that a message names, so it may name only one.
    private void readdress(Detour detour, Message before, Message message, Plan plan) throws Untransformed {
        Address target = message.address();
        Planner.requireOpenToClients(target);
        plan.clearance.checkSend(target);
        destinations.temporaries().requireExisting(target);
        Transforming state = plan.meetTransformer();
        Forward forward = detour.forward();
        if (state.readdressed) {
            throw new Untransformed(before, forward, "it has been given a new address once already", false);
        }
        if (!plan.reachesFirst(detour.legTo(target))) {
            throw new Untransformed(before, forward, "its new address is " + target + ", where it has been", false);
        }
        state.readdressed = true;
        planner.visit(forward.apply(message, target), plan);
        state.readdressed = false;
    }
}
