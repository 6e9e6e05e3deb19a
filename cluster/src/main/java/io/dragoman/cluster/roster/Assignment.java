package io.dragoman.cluster.roster;

import java.util.List;

/**
 * The voters that one group is to have.
 *
 * @param peers the first is to lead
 * @param founding whether these are still the voters that it began with
 */
public record Assignment(List<String> peers, boolean founding) {}
