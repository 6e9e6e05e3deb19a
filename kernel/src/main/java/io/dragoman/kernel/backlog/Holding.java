package io.dragoman.kernel.backlog;

/**
 * What one backlog keeps on disk.
 *
 * @param owner a queue's address or a subscription's name; empty for the broker's own, such as retained values
 * @param messages all that it has, in memory too
 * @param bytes a message that several share counts for the first of them
 */
public record Holding(String owner, long messages, long bytes) {}
