package io.dragoman.server.plugin;

import io.dragoman.api.access.AccessProvider;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.api.store.StoreProvider;
import io.dragoman.api.transform.TransformerProvider;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One extension point, as the host sees it.
 *
 * @param name what the configuration calls an extension, which no other of its kind may be called. Null if nothing
 */
record Kind<T>(Class<T> type, String noun, @Nullable Function<T, String> name) {
    private static final List<Kind<?>> ALL = List.of(
            new Kind<>(Protocol.class, "protocol", Kind::vet),
            new Kind<>(Dialer.class, "dialer", Dialer::name),
            new Kind<>(TransformerProvider.class, "transformer", TransformerProvider::name),
            new Kind<>(AccessProvider.class, "access provider", null),
            new Kind<>(StoreProvider.class, "store", StoreProvider::type));

    /** The name that an extension has taken. */
    record Name(Kind<?> kind, String text) {
        @Override
        public String toString() {
            return "the " + kind.noun + " " + text;
        }
    }

    /** Refuses a class that implements no extension point. */
    static void require(Class<?> extension) throws Unusable {
        if (ALL.stream().noneMatch(kind -> kind.type.isAssignableFrom(extension))) {
            throw new Unusable(extension.getName() + " does not implement any of "
                    + ALL.stream().map(kind -> kind.type.getSimpleName()).collect(Collectors.joining(", ")));
        }
    }

    /** Runs the plugin's code. */
    static List<Name> namesOf(Object extension) {
        return ALL.stream().flatMap(kind -> kind.nameOf(extension)).toList();
    }

    // A listener asks these of all its protocols, so one that throws would cost the others their clients.
    private static String vet(Protocol protocol) {
        protocol.subprotocols().forEach(Objects::requireNonNull);
        protocol.dialects().forEach(Objects::requireNonNull);
        protocol.speaksFirst();
        return protocol.name();
    }

    private Stream<Name> nameOf(Object extension) {
        if (name == null || !type.isInstance(extension)) {
            return Stream.empty();
        }
        String text = name.apply(type.cast(extension));
        if (text == null || text.isBlank()) {
            throw new IllegalStateException("a " + noun + " needs a name");
        }
        return Stream.of(new Name(this, text));
    }
}
