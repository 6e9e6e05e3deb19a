package io.dragoman.server.config;

import java.time.Duration;

/**
 * What one client may ask of the broker.
 *
 * @param handshakeTimeout the time from accept until the client has logged in and asked for its session
 */
public record Limits(int maxMessageBytes, Duration handshakeTimeout) {}
