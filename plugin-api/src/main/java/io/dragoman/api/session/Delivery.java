package io.dragoman.api.session;

import io.dragoman.api.message.Message;

/**
 * One message on its way to one client. The broker implements it.
 *
 * <p>Every delivery is settled once, whatever its assurance: if the client will not answer, the plugin accepts it as
 * it writes it. Settling it again, or after its consumer has closed, has no effect.
 */
public interface Delivery {
    /** The message. Ask during {@code deliver}: afterwards it is let go, so that what is unsettled costs no memory. */
    Message message();

    /** A number that no other message of this broker has, and that stays the same when this one is redelivered. */
    long messageNumber();

    /** How many earlier attempts failed. */
    int failures();

    /** Whether it is certain that this queue or subscription has not handed the message out before. */
    boolean firstTime();

    /** Whether it is from before the subscription: a retained value, or one that a recovery policy kept. */
    boolean replayed();

    /** Whether its group has just been given to this consumer. */
    boolean opensGroup();

    /** Gives the verdict. It is stored with the next write; {@link Session#sync} tells when. */
    void settle(Settlement settlement);
}
