package io.dragoman.cluster.duty;

import io.dragoman.cluster.net.Query;

/** A {@link Query} for the kernel of one partition, wherever that runs. */
public interface PartitionQuery<R> extends Query<R> {
    int partition();
}
