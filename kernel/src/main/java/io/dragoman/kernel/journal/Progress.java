package io.dragoman.kernel.journal;

/** Hears how far a long job has come, on the thread that does it. */
public interface Progress {
    Progress IGNORED = (done, total) -> {};

    /** The unit is the job's own. A job with several passes starts again from zero. */
    void reached(long done, long total);
}
