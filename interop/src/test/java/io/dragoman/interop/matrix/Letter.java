package io.dragoman.interop.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;

/** A message as an application sees it. What it does not have is null. */
final class Letter {
    /** A String, a byte array or a Map. */
    final Object body;

    /** A received one may have more than were sent, such as its protocol's own headers. */
    final Map<String, String> properties = new LinkedHashMap<>();

    boolean persistent = true;
    String contentType;
    Integer priority;
    String group;

    /** In epoch milliseconds. */
    Long expiresAt;

    /** In the client's own spelling. */
    String replyTo;

    /** A String in what a test makes up. In what is received, any type that the same client can send. */
    Object correlation;

    /** In what is received, the library's own form of the message, if it holds more than a body. */
    Object whole;

    Letter(Object body) {
        this.body = body;
    }

    byte[] bytes() {
        return body instanceof String text ? text.getBytes(UTF_8) : (byte[]) body;
    }

    String text() {
        return new String(bytes(), UTF_8);
    }
}
