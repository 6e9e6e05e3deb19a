package io.dragoman.server.plugin;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that looks at the plugins folder again and again, and makes the swaps. */
final class FolderWatch {
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);
    private static final long INTERVAL_MILLIS = 250;

    private final CountDownLatch stopped = new CountDownLatch(1);

    private FolderWatch() {}

    static FolderWatch start(Runnable look) {
        FolderWatch watch = new FolderWatch();
        Thread thread = new Thread(() -> watch.repeat(look), "dragoman-plugins");
        thread.setDaemon(true);
        thread.start();
        return watch;
    }

    /** A look that is under way goes on to its end. */
    void stop() {
        stopped.countDown();
    }

    private void repeat(Runnable look) {
        Leftovers.forestall();
        while (!awaitStop()) {
            try {
                look.run();
            } catch (Throwable fault) {
                LOG.error("Failed to follow the plugins folder", fault);
            }
        }
    }

    private boolean awaitStop() {
        try {
            return stopped.await(INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException byAPlugin) {
            return false;
        }
    }
}
