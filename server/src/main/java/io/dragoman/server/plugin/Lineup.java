package io.dragoman.server.plugin;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The jars of the folder at one moment, in the order of their names, and which of them should serve. */
record Lineup(List<Jar> jars) {
    /** The ids that they have. Each comes after those that it depends on. */
    List<String> ids() {
        List<String> ordered = new ArrayList<>();
        Set<String> met = new HashSet<>();
        jars.forEach(jar -> visit(jar.id(), met, ordered));
        return ordered;
    }

    /** Those with this id, best first: the highest version, and among equals the one at the place of the serving one. */
    List<Jar> candidates(String id, @Nullable Jar serving) {
        List<Jar> ranked = new ArrayList<>();
        // By insertion, because versions that are not semantic have no total order.
        for (Jar jar : jars) {
            if (id.equals(jar.id())) {
                int place = 0;
                while (place < ranked.size() && !beats(jar, ranked.get(place), serving)) {
                    place++;
                }
                ranked.add(place, jar);
            }
        }
        return ranked;
    }

    /** Whether nothing is left of a jar: not itself, no other version, and no unreadable file in its place. */
    boolean hasLost(Jar gone) {
        return !hasRubbishFor(gone) && jars.stream().noneMatch(jar -> Objects.equals(jar.id(), gone.id()));
    }

    /** Whether a jar has been overwritten with something that does not even say which plugin it is. */
    boolean hasRubbishFor(Jar earlier) {
        return jars.stream().anyMatch(jar -> jar.id() == null && jar.file().equals(earlier.file()));
    }

    boolean anyDependsOn(String id) {
        return jars.stream().anyMatch(jar -> jar.dependencyIds().contains(id));
    }

    private static boolean beats(Jar jar, Jar other, @Nullable Jar serving) {
        int order = Jar.compareVersions(jar, other);
        return order > 0 || (order == 0 && serving != null && jar.file().equals(serving.file()));
    }

    private void visit(@Nullable String id, Set<String> met, List<String> ordered) {
        if (id != null && met.add(id)) {
            for (Jar jar : jars) {
                if (id.equals(jar.id())) {
                    jar.dependencyIds().forEach(dependency -> visit(dependency, met, ordered));
                }
            }
            ordered.add(id);
        }
    }
}
