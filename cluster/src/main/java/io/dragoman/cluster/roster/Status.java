package io.dragoman.cluster.roster;

import java.util.List;

/**
 * What a node says of itself when it is polled.
 *
 * @param rosterVersion 0 until it is a member
 * @param sentBytes to other nodes, since it started
 */
public record Status(String node, String folder, long rosterVersion, long sentBytes, List<Lead> leads) {}
