package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import org.jspecify.annotations.Nullable;

/**
 * Settings for the destinations that match a pattern. A null leaves that setting to a less specific policy.
 *
 * @param maxDeliveries the failed attempts, one or more, after which a message is dead-lettered
 * @param deadLetter the queue that takes such messages
 */
public record Policy(
        AddressPattern match,
        @Nullable Integer maxDeliveries,
        @Nullable Address deadLetter) {}
