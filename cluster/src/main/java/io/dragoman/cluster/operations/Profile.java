package io.dragoman.cluster.operations;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node's own configuration says that the others want to know.
 *
 * @param advertised the host and port at which its clients reach it; null if it does not say
 * @param digests of the settings that all nodes should have alike, by their name for operators
 */
public record Profile(@Nullable String advertised, Map<String, String> digests) {}
