package io.dragoman.kernel.partition;

import io.dragoman.api.message.Message;
import java.util.List;

/**
 * Messages that one partition has stored for another's destinations. Their routes have been followed.
 *
 * @param run the source's {@link Share#run}
 * @param lane which of the source's lines to that partition they stand in. Within one, ids rise
 */
public record Consignment(int source, long run, String lane, List<Item> items) {
    /**
     * One of them.
     *
     * @param stored whether it outlives the source's run
     * @param toAny whether it is for one of its topic's subscriptions
     * @param watched whether its new partition is to send the failure notice that it asks for
     */
    public record Item(long id, boolean stored, boolean toAny, boolean watched, Message message) {}
}
