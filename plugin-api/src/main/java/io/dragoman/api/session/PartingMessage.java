package io.dragoman.api.session;

import io.dragoman.api.message.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A message that the broker sends when a client is lost. It is stored, so a broker that crashed sends it on restarting.
 *
 * @param delay how long the client has to resume its session first; the session's end cuts it short
 * @param timeToLive sets the message's expiry, counted from when it is sent
 */
public record PartingMessage(
        Message message, Duration delay, @Nullable Duration timeToLive) {}
