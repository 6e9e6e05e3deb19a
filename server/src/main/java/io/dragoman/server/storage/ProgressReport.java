package io.dragoman.server.storage;

import io.dragoman.kernel.journal.Progress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Says every two seconds how far a job has come, so a quick job says nothing. It writes whole lines, which suit a log
 * as well as a terminal. One thread at a time may use it.
 */
public final class ProgressReport implements Progress {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String job;
    private final Consumer<String> lines;
    private final LongSupplier clockNanos;
    private long reportedNanos;
    private long passStartNanos;
    private long passStartDone;
    private long lastDone = Long.MAX_VALUE;

    /** The job is a word such as {@code Verifying}. */
    public ProgressReport(String job, Consumer<String> lines) {
        this(job, lines, System::nanoTime);
    }

    ProgressReport(String job, Consumer<String> lines, LongSupplier clockNanos) {
        this.job = job;
        this.lines = lines;
        this.clockNanos = clockNanos;
    }

    /** A total of zero is unknown, and then the count is shown. */
    @Override
    public void reached(long done, long total) {
        long nowNanos = clockNanos.getAsLong();
        if (lastDone == Long.MAX_VALUE) {
            reportedNanos = nowNanos;
        }
        if (done < lastDone) {
            passStartNanos = nowNanos;
            passStartDone = done;
        }
        lastDone = done;
        if (nowNanos - reportedNanos < INTERVAL_NANOS || done == passStartDone) {
            return;
        }
        reportedNanos = nowNanos;
        if (total <= 0) {
            lines.accept(job + ": " + done + " so far");
            return;
        }
        double secondsLeft = (nowNanos - passStartNanos) / 1e9 * Math.max(0, total - done) / (done - passStartDone);
        lines.accept(job + ": " + (int) (100.0 * done / total) + "%, about " + Math.round(secondsLeft) + "s left");
    }
}
