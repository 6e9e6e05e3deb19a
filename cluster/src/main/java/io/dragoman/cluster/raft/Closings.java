package io.dragoman.cluster.raft;

import java.io.InterruptedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.util.AwaitToRun;

/**
 * Closes Ratis's members of groups, which can deadlock: one holds its log's lock while it waits for the thread that trims
 * the log's cache, and that may be waiting for the lock. An interrupt ends this wait, and the closing goes on.
 */
final class Closings {
    private static final long LOOK_MILLIS = 500;

    private Closings() {}

    static void close(List<RaftServer.Division> divisions) throws InterruptedIOException {
        List<Thread> closers = divisions.stream()
                .map(division -> new Thread(division::close, "dragoman-closing"))
                .toList();
        closers.forEach(Thread::start);
        try {
            for (Thread closer : closers) {
                for (closer.join(LOOK_MILLIS); closer.isAlive(); closer.join(LOOK_MILLIS)) {
                    if (Stream.of(closer.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().equals(AwaitToRun.class.getName()))) {
                        closer.interrupt();
                    }
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
