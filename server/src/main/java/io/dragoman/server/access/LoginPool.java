package io.dragoman.server.access;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The threads that check logins. Addresses take turns, so one that floods the broker with guesses delays the others by
 * one check each. Threads start when there is work, and end when there is none. Any thread may use it.
 */
final class LoginPool {
    private final int maxThreads;
    private final int maxWaiting;
    private final Map<Object, Queue<Runnable>> byAddress = new LinkedHashMap<>();
    private int threads;
    private int waiting;

    LoginPool(int maxThreads, int maxWaiting) {
        this.maxThreads = maxThreads;
        this.maxWaiting = maxWaiting;
    }

    /** Says whether there was room. One address gets at most half of it. The check must not throw. */
    synchronized boolean offer(Object address, Runnable check) {
        Queue<Runnable> line = byAddress.get(address);
        if (waiting >= maxWaiting || (line != null && line.size() >= maxWaiting / 2)) {
            return false;
        }
        byAddress.computeIfAbsent(address, unused -> new ArrayDeque<>(2)).add(check);
        waiting++;
        if (threads < maxThreads) {
            Thread thread = new Thread(this::work, "dragoman-login");
            thread.setDaemon(true);
            thread.setContextClassLoader(LoginPool.class.getClassLoader()); // Not that of the plugin that asks.
            thread.start();
            threads++;
        }
        return true;
    }

    private void work() {
        for (Runnable check = next(); check != null; check = next()) {
            check.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        if (byAddress.isEmpty()) {
            threads--;
            return null;
        }
        Object address = byAddress.keySet().iterator().next();
        Queue<Runnable> line = requireNonNull(byAddress.remove(address));
        Runnable check = line.remove();
        if (!line.isEmpty()) {
            byAddress.put(address, line);
        }
        waiting--;
        return check;
    }
}
