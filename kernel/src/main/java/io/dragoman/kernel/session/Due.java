package io.dragoman.kernel.session;

/** When a request that has been carried out may be answered. */
enum Due {
    NOW,
    /** Once all that has been written so far is on disk. */
    AFTER_SYNC,
    /** Whoever took the reply will post it. */
    LATER;

    static Due afterSyncIf(boolean stored) {
        return stored ? AFTER_SYNC : NOW;
    }
}
