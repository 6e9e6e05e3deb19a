package io.dragoman.api.message;

/**
 * A message as its sender's protocol encoded it, so that a receiver on the same protocol gets exactly that. The broker
 * never looks inside. Make the {@link Body} a slice of these bytes where possible: it is then kept and stored once.
 *
 * @param format the plugin's name for the encoding. It is stored, so a changed encoding needs a new name
 */
public record Original(String format, Bytes bytes) {}
