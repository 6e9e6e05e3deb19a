package io.dragoman.api.transform;

import io.dragoman.api.message.Message;

/**
 * Changes the messages that take one route. The plugin implements it.
 *
 * <p>It runs on the kernel's thread, so every client waits while it works: it must not block, and must bound its work by
 * the message's size. It may be asked more than once about one message, and about one that is then refused, so it must
 * have no effect but its result.
 */
@FunctionalInterface
public interface Transformer {
    /**
     * Returns the message as it is to go on, made with {@link Message#toBuilder}, or the same one.
     *
     * <p>The broker keeps the message's assurance, its retain flag and the properties that are the broker's own, and sees
     * to its original. The rest counts as the sender's: the limits apply, and so do the sender's rights to any address
     * that was put in. A message with a new {@link Message#address} goes there, in place of the route's targets.
     *
     * @throws UnfitMessageException to have the message dead-lettered. Anything else that it throws does that too, and
     *     is logged as a fault
     */
    Message transform(Message message) throws UnfitMessageException;
}
