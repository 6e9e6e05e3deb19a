package io.dragoman.server.plugin.sample;

import java.util.concurrent.CountDownLatch;
import org.pf4j.Plugin;
import org.slf4j.LoggerFactory;

/** Says when it starts and stops. With the fault "hang" it starts only if interrupted, and with "thread" it leaves one. */
public final class Lifecycle extends Plugin {
    public static final String THREAD = "sample-worker";

    @Override
    public void start() {
        Traits.pass("start");
        switch (Traits.get("fault")) {
            case "hang" -> awaitInterrupt();
            case "thread" -> new Thread(Lifecycle::awaitInterrupt, THREAD).start();
            default -> {}
        }
        say("started");
    }

    @Override
    public void stop() {
        Traits.pass("stop");
        say("stopped");
    }

    private static void say(String what) {
        LoggerFactory.getLogger(Lifecycle.class).info("{} {} {}", Traits.get("id"), Traits.get("version"), what);
    }

    private static void awaitInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException wanted) {
            // That is its end.
        }
    }
}
