package io.dragoman.server.plugin;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins that serve, and those who follow their changes. Any thread may read it, and one at a time change it. */
final class Stage {
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);

    private final String systemVersion;
    private final Duration startLimit;
    private final List<Change.Follower> followers = new CopyOnWriteArrayList<>();
    private final List<Consumer<ClassLoader>> sweepers = new CopyOnWriteArrayList<>();
    private final Set<Jar> hung = Collections.newSetFromMap(new WeakHashMap<>());
    private final Unusable tooSlow;
    private volatile Extensions extensions = new Extensions(List.of());

    /** What is to be started in a swap. */
    interface Plan {
        void carryOut(Swap swap) throws Unusable;
    }

    Stage(String systemVersion, Duration startLimit) {
        this.systemVersion = systemVersion;
        this.startLimit = startLimit;
        this.tooSlow = new Unusable("it did not start within " + startLimit.toSeconds() + " seconds");
    }

    Extensions extensions() {
        return extensions;
    }

    @Nullable
    LoadedPlugin find(String id) {
        return extensions.plugins().stream()
                .filter(plugin -> plugin.id().equals(id))
                .findFirst()
                .orElse(null);
    }

    void follow(Change.Follower follower) {
        followers.add(follower);
    }

    void sweepWith(Consumer<ClassLoader> sweeper) {
        sweepers.add(sweeper);
    }

    /** Adds a plugin of the class path, before anyone follows. */
    void add(LoadedPlugin plugin) throws Unusable {
        if (find(plugin.id()) != null) {
            throw new Unusable("another plugin on the class path already has the id " + plugin.id());
        }
        List<LoadedPlugin> all = new ArrayList<>(extensions.plugins());
        plugin.requireFreeNames(all);
        all.add(plugin);
        extensions = new Extensions(all);
    }

    /** The same as {@link #swap} for a plan that starts this jar. One that has hung is not waited for again. */
    void install(String id, Jar jar, Plan plan) throws Unusable {
        if (hung.contains(jar)) {
            throw tooSlow;
        }
        try {
            swap(id, plan);
        } catch (Unusable why) {
            if (why.reason().equals(tooSlow.reason())) {
                hung.add(jar);
            }
            throw why;
        }
    }

    /** Replaces the plugin with this id by what the plan starts. If it throws, nothing has changed. */
    void swap(String id, Plan plan) throws Unusable {
        Swap swap = new Swap(extensions, id, systemVersion, followers);
        prepareOnItsOwnThread(swap, plan);
        extensions = swap.after();
        swap.commit();
        stop(swap.leaving());
        log(swap);
    }

    void close() {
        jarsLastFirst(extensions.plugins()).forEach(StartedJar::stop);
    }

    // A plugin that never returns then holds up no other, and what it leaves in thread locals goes with the thread.
    private void prepareOnItsOwnThread(Swap swap, Plan plan) throws Unusable {
        CompletableFuture<@Nullable Unusable> refusal = new CompletableFuture<>();
        Thread thread = new Thread(() -> prepare(swap, plan, refusal), "dragoman-plugin-start");
        thread.setDaemon(true);
        thread.start();
        try {
            refusal.get(startLimit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException slow) {
            giveUp(refusal, thread, tooSlow);
        } catch (InterruptedException stopping) {
            giveUp(refusal, thread, new Unusable("its start was interrupted"));
            Thread.currentThread().interrupt();
        }
        Unusable why = refusal.join();
        if (why != null) {
            throw why;
        }
    }

    private static void giveUp(CompletableFuture<@Nullable Unusable> refusal, Thread thread, Unusable why) {
        if (refusal.complete(why)) {
            thread.interrupt();
        }
    }

    private void prepare(Swap swap, Plan plan, CompletableFuture<@Nullable Unusable> refusal) {
        Unusable why = null;
        try {
            plan.carryOut(swap);
            swap.prepare();
            if (refusal.complete(null)) {
                return;
            }
        } catch (Throwable problem) {
            why = Unusable.after(problem);
        }
        Thread.interrupted(); // That was for the start, and must not cut the stop short.
        stop(swap.started());
        refusal.complete(why);
    }

    private void stop(List<LoadedPlugin> plugins) {
        for (StartedJar jar : jarsLastFirst(plugins)) {
            jar.stop();
            sweepers.forEach(sweeper -> sweeper.accept(jar.loader()));
            Leftovers.clear(jar.loader());
        }
    }

    private static List<StartedJar> jarsLastFirst(List<LoadedPlugin> plugins) {
        List<StartedJar> jars = new ArrayList<>();
        for (LoadedPlugin plugin : plugins) {
            StartedJar origin = plugin.origin();
            if (origin != null) {
                jars.add(0, origin);
            }
        }
        return jars;
    }

    // An appender may keep a line's arguments, so they are text.
    private void log(Swap swap) {
        Map<String, String> left = new LinkedHashMap<>();
        swap.leaving().forEach(plugin -> left.put(plugin.id(), plugin.toString()));
        for (LoadedPlugin plugin : swap.started()) {
            String old = left.remove(plugin.id());
            if (followers.isEmpty()) {
                LOG.debug("Loaded the plugin {} {}", plugin.id(), plugin.version());
            } else if (old == null) {
                LOG.info("Added the plugin {} {}", plugin.id(), plugin.version());
            } else {
                LOG.info("Replaced the plugin {} with {}", old, plugin.version());
            }
        }
        left.values().forEach(plugin -> LOG.info("Removed the plugin {}", plugin));
    }
}
