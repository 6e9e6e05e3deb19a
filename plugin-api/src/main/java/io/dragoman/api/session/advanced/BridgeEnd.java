package io.dragoman.api.session.advanced;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import java.util.function.Consumer;

/**
 * One of the two brokers that a bridge joins, as the bridge sees it. The broker implements it for a session in the
 * {@link #NAMESPACE}, and a plugin's dialer for the far side. Use it on the connection's thread.
 *
 * <p>Demand is a positive number that one Dragoman reports and another is given. Only they look inside.
 */
public interface BridgeEnd {
    /**
     * That of a bridge's lasting sessions. What they leave unsettled stays theirs, and comes first when they resume.
     * Where there are access rules, only a user with the role of this name may open one.
     */
    String NAMESPACE = "bridge";

    /** In place of demand: the messages are wanted whether or not anyone waits for them. */
    long ALWAYS = 0;

    /** In place of demand: they are no longer wanted. */
    long NEVER = -1;

    /**
     * Gives this broker a message from the other, in order.
     *
     * @param outcome hears once, perhaps at once, how to settle it there. It is accepted only once it is safe here
     */
    void pass(Message message, Consumer<Settlement> outcome);

    /** Has this broker's matching messages delivered to the bridge, in place of what was said of this pattern before. */
    void follow(AddressPattern source, long demand, Completion completion);

    /** Reports the present demand within a pattern, then completes, then reports each change. */
    default void watchDemand(AddressPattern pattern, Completion completion) {
        completion.done(new Refusal(Refusal.Reason.UNSUPPORTED, "only a Dragoman tells of its demand"));
    }

    /** Ends what earlier connections followed, and this one has not. */
    default void dropUnfollowed() {}
}
