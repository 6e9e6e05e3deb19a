package io.dragoman.cluster.roster;

import io.dragoman.cluster.raft.Consensus;
import org.jspecify.annotations.Nullable;

/**
 * One node of a cluster.
 *
 * @param folder the id of its data folder; null until it has first been seen
 */
public record Member(
        String name, String host, int port, @Nullable String folder, State state) {
    public static final String NAME_RULE = "a node's name has up to 63 letters, digits, dots, hyphens and underscores";

    /** What it is there for. */
    public enum State {
        ACTIVE,
        /** It takes no clients, and its replicas move to others. */
        DRAINING,
        /** The same, and it then ceases to be a member. */
        LEAVING
    }

    /** Whether a node may have this name. */
    public static boolean isName(String text) {
        return text.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");
    }

    /** Its name as a voter; null until it has been seen. */
    public @Nullable String peer() {
        return folder == null ? null : Consensus.peer(name, folder);
    }

    public boolean holdsReplicas() {
        return folder != null && state == State.ACTIVE;
    }

    public Member with(State next) {
        return new Member(name, host, port, folder, next);
    }

    public Member withFolder(String id) {
        return new Member(name, host, port, id, state);
    }
}
