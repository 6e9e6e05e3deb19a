package io.dragoman.kernel.journal;

import java.util.concurrent.Executor;

/**
 * Where a journal's disk work is done. Each executor runs its tasks one at a time, in order.
 *
 * @param writer writes and syncs batches
 * @param reader reads messages and retires segments; sharing a thread keeps a segment until its reads are done
 * @param preparer fills spare segments
 */
public record JournalThreads(Executor writer, Executor reader, Executor preparer) {}
