package io.dragoman.api.access;

/** What a client may be allowed to do with a destination. None implies another. */
public enum Right {
    /** Sending messages. */
    SEND,
    /** Consuming, subscribing and browsing. */
    RECEIVE,
    /** Deleting a destination. Any of the rights lets a client create one. */
    MANAGE
}
