package io.dragoman.cluster.net;

/** What a link carries. Each purpose has links of its own, so that a large message never delays an election. */
public enum Purpose {
    /** Nothing: it only learns whether the two nodes agree. */
    PROBE,
    URGENT_QUERIES,
    QUERIES,
    SESSIONS
}
