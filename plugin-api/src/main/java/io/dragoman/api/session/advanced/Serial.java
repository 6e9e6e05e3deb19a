package io.dragoman.api.session.advanced;

/**
 * A send's place among those of one producer, by which the broker knows a repeat.
 *
 * @param producer a name that no other producer has, and that stays the same when its client reconnects
 * @param number rises with each new message, best by one
 */
public record Serial(String producer, long number) {}
