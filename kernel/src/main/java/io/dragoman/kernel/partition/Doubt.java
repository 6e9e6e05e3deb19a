package io.dragoman.kernel.partition;

import io.dragoman.api.message.Bytes;

/**
 * A prepared branch, which may have siblings in other partitions. That of the coordinator is prepared last, committed last
 * and rolled back first. So while it is prepared none has been rolled back, and once it has gone none is to be committed.
 *
 * @param id with its user's name
 * @param decided whether it is to be committed without anyone asking
 */
public record Doubt(Bytes id, int coordinator, boolean decided) {}
