package io.dragoman.server.plugin.sample;

import io.dragoman.api.access.AccessProvider;
import io.dragoman.api.access.Authenticator;
import io.dragoman.api.settings.Settings;
import java.util.Optional;

/** Needs no settings, and lets nobody in. */
public final class Wall implements AccessProvider {
    @Override
    public Optional<Authenticator> authenticator(Settings settings) {
        return Optional.of((user, password) -> Optional.empty());
    }
}
