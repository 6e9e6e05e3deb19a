package io.dragoman.stomp;

import io.dragoman.api.session.Transaction;
import java.util.List;

/**
 * A transaction between its BEGIN and its end.
 *
 * @param work has been given the sends
 * @param settled the messages with an ACK or NACK in it. The broker hears of those only at the commit, since after an
 *     ABORT they stay with the client, which may acknowledge them again
 */
record OpenTransaction(Transaction work, List<Unacknowledged> settled) {}
