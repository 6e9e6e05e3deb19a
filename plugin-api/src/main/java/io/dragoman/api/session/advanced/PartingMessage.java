package io.dragoman.api.session.advanced;

import io.dragoman.api.message.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A message that the broker sends when a client is lost. It is stored, so a broker that crashed sends it on restarting. */
public final class PartingMessage {
    private final Message message;
    private final Duration delay;
    private final @Nullable Duration timeToLive;

    /** One that is sent after this delay, and then lasts this long, or for ever if that is null. */
    public PartingMessage(Message message, Duration delay, @Nullable Duration timeToLive) {
        this.message = message;
        this.delay = delay;
        this.timeToLive = timeToLive;
    }

    /** What is sent. */
    public Message message() {
        return message;
    }

    /** How long the client has to resume its session first. The session's end cuts it short. */
    public Duration delay() {
        return delay;
    }

    /** Sets the message's expiry, counted from when it is sent. */
    public @Nullable Duration timeToLive() {
        return timeToLive;
    }
}
