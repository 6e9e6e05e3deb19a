package io.dragoman.server.config;

import io.dragoman.api.access.AccessProvider;
import io.dragoman.api.access.Authenticator;
import io.dragoman.api.access.Authorizer;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.transform.TransformerProvider;
import io.dragoman.server.plugin.PluginContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plugin that has read its table. Access providers read it anew at each reload. All else is configured once, so at a
 * reload other instances only check it. It is immutable.
 */
final class ConfiguredPlugin {
    private final List<?> extensions;
    private final Table first;
    private final Table latest;
    private final Set<String> keysReadOnce = new LinkedHashSet<>();
    private final List<Authenticator> authenticators = new ArrayList<>();
    private final List<Authorizer> authorizers = new ArrayList<>();

    /** Throws {@link ConfigurationException} for a mistake. {@code before} is of these same extensions, if it is there. */
    ConfiguredPlugin(List<?> extensions, Table table, @Nullable ConfiguredPlugin before) {
        this.extensions = extensions;
        this.first = before == null ? table : before.first;
        this.latest = table;
        PluginSettings settings = new PluginSettings(table);
        if (before == null) {
            extensions.forEach(extension -> configureOnce(extension, settings));
        } else {
            extensions.forEach(extension -> checkWithAnother(extension, settings, before.keysReadOnce));
            keysReadOnce.addAll(before.keysReadOnce);
        }
        keysReadOnce.addAll(settings.asked());
        for (Object extension : extensions) {
            // A missing jar is noticed by its table. One that needed none could go, and leave the broker open.
            if (extension instanceof AccessProvider provider && table.isWritten()) {
                settings.lend(provider, "the plugin", () -> ask(provider, settings));
            }
        }
        settings.refuseUnknownKeys();
    }

    boolean isOf(List<?> others) {
        return extensions.equals(others);
    }

    List<Authenticator> authenticators() {
        return authenticators;
    }

    List<Authorizer> authorizers() {
        return authorizers;
    }

    /** The keys whose latest values take effect only when the plugin next starts. */
    List<String> keysNotInForce() {
        return keysReadOnce.stream()
                .filter(key -> !first.optional(key)
                        .map(Value::comparable)
                        .equals(latest.optional(key).map(Value::comparable)))
                .toList();
    }

    private void ask(AccessProvider provider, PluginSettings settings) {
        provider.authenticator(settings)
                .ifPresent(own -> authenticators.add(
                        (user, password) -> PluginContext.call(provider, () -> own.authenticate(user, password))));
        provider.authorizer(settings)
                .ifPresent(own -> authorizers.add((client, right, addresses) -> PluginContext.call(
                        provider, () -> Objects.requireNonNull(own.decide(client, right, addresses)))));
    }

    private static void configureOnce(Object extension, PluginSettings settings) {
        if (extension instanceof Protocol protocol) {
            settings.lend(protocol, "the protocol " + protocol.name(), () -> protocol.configure(settings));
        }
        if (extension instanceof TransformerProvider provider) {
            settings.lend(provider, "the transformer " + provider.name(), () -> provider.configure(settings));
        }
    }

    private static void checkWithAnother(Object extension, PluginSettings settings, Set<String> knownKeys) {
        if (extension instanceof Protocol || extension instanceof TransformerProvider) {
            PluginContext.call(extension, () -> another(extension))
                    .ifPresentOrElse(other -> configureOnce(other, settings), () -> settings.allow(knownKeys));
        }
    }

    private static Optional<Object> another(Object extension) {
        try {
            return Optional.of(extension.getClass().getConstructor().newInstance());
        } catch (ReflectiveOperationException onlyOneCanExist) {
            return Optional.empty();
        }
    }
}
