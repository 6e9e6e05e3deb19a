package io.dragoman.kernel.time;

import java.util.ArrayDeque;
import java.util.Queue;

/** Work for the end of the turn, so that a thousand reasons to dispatch lead to one pass. Kernel's thread only. */
public final class Agenda {
    private final Queue<Job> jobs = new ArrayDeque<>();

    /** Lists the job, unless it is listed. */
    public void add(Job job) {
        if (!job.listed) {
            job.listed = true;
            jobs.add(job);
        }
    }

    public boolean isEmpty() {
        return jobs.isEmpty();
    }

    /** Runs the next job, and says whether there was one. */
    public boolean runNext() {
        Job job = jobs.poll();
        if (job == null) {
            return false;
        }
        job.listed = false;
        job.run();
        return true;
    }

    /** Something that can be on the agenda once at a time. */
    public abstract static class Job {
        private boolean listed;

        protected abstract void run();
    }
}
