package io.dragoman.kernel.feed;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The subscriptions that are far behind and may lose messages, by the importance of what they would lose first. */
public final class Crowd {
    // The most important have nobody to give way to.
    private final List<Set<Shedder>> byImportance = List.of(new LinkedHashSet<>(), new LinkedHashSet<>());

    void join(Shedder member, int importance) {
        if (importance < byImportance.size()) {
            byImportance.get(importance).add(member);
        }
    }

    void leave(Shedder member) {
        byImportance.forEach(members -> members.remove(member));
    }

    /** One that can spare a message of less importance than this. They take turns. */
    @Nullable
    Shedder lessImportantThan(int importance) {
        for (int lower = 0; lower < importance; lower++) {
            Set<Shedder> members = byImportance.get(lower);
            while (!members.isEmpty()) {
                Shedder first = members.iterator().next();
                members.remove(first);
                if (first.canSpare(lower)) {
                    members.add(first);
                    return first;
                }
            }
        }
        return null;
    }
}
