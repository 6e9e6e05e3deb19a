package io.dragoman.server.plugin;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass that brings the serving plugins into line with the folder, a {@link Swap} at a time. Each id is served by the
 * best of its jars that works. If none does, the version that serves goes on, from its private copy.
 */
final class Succession {
    private final Lineup folder;
    private final Stage stage;
    private final Map<Jar, String> failures = new LinkedHashMap<>();

    Succession(Lineup folder, Stage stage) {
        this.folder = folder;
        this.stage = stage;
    }

    /** Returns the jars that are not as the folder asks, each with the reason. */
    Map<Jar, String> run() {
        // Removals come first, which frees their names, and dependents before what they depend on.
        List<LoadedPlugin> before = stage.extensions().plugins();
        for (int i = before.size() - 1; i >= 0; i--) {
            removeIfGone(before.get(i));
        }
        folder.ids().forEach(this::installBest);
        for (Jar jar : folder.jars()) {
            String id = jar.id();
            if (id == null) {
                failures.put(jar, String.valueOf(jar.defect()));
            } else if (jar.equals(servingJar(id))) {
                failures.remove(jar); // It has started after all, along with a plugin that it depends on.
            } else {
                failures.putIfAbsent(jar, Objects.requireNonNullElseGet(jar.defect(), () -> takenBy(id)));
            }
        }
        return failures;
    }

    private void removeIfGone(LoadedPlugin plugin) {
        Jar jar = plugin.jar();
        if (jar != null && folder.hasLost(jar)) {
            try {
                stage.swap(plugin.id(), swap -> swap.restartDependents(this::jarsOf));
            } catch (Unusable why) {
                failures.put(jar, "its jar is gone, but the plugin cannot be removed: " + why.reason());
            }
        }
    }

    private void installBest(String id) {
        LoadedPlugin serving = stage.find(id);
        if (serving != null && serving.jar() == null) {
            return;
        }
        Jar current = servingJar(id);
        List<Jar> candidates = folder.candidates(id, current);
        for (Jar jar : candidates) {
            // An upgrade that fails is no reason to go back to an older version than the one that serves.
            boolean isFallback = !jar.equals(candidates.get(0)) || (current != null && folder.hasRubbishFor(current));
            if (current != null && (jar.equals(current) || (isFallback && Jar.compareVersions(jar, current) <= 0))) {
                return;
            }
            try {
                stage.install(id, jar, swap -> install(jar, swap));
                return;
            } catch (Unusable why) {
                failures.put(jar, why.reason());
            }
        }
    }

    private void install(Jar jar, Swap swap) throws Unusable {
        LoadedPlugin plugin = swap.start(jar);
        if (plugin.extensions().isEmpty() && !folder.anyDependsOn(plugin.id())) {
            throw new Unusable("it lists no extension in " + ClassPath.INDEX + ", and no plugin depends on it");
        }
        swap.restartDependents(this::jarsOf);
    }

    /** A newer version comes first, since it may be the one that works with a new dependency. */
    private List<Jar> jarsOf(LoadedPlugin dependent) {
        Jar own = Objects.requireNonNull(dependent.jar());
        return Stream.concat(
                        folder.candidates(dependent.id(), own).stream()
                                .filter(jar -> Jar.compareVersions(jar, own) >= 0),
                        Stream.of(own))
                .distinct()
                .toList();
    }

    private @Nullable Jar servingJar(String id) {
        LoadedPlugin serving = stage.find(id);
        return serving == null ? null : serving.jar();
    }

    private String takenBy(String id) {
        Jar serving = servingJar(id);
        return serving == null
                ? "a plugin on the class path already has the id " + id
                : "another jar already has the id " + id + ": " + serving.name() + ", version " + serving.version();
    }
}
