package io.dragoman.server.activemq;

/**
 * Something in the XML that was left out, or that works differently now.
 *
 * @param subject the element, and the attribute or option if it is only about that
 */
public record Note(int line, String subject, String text) {}
