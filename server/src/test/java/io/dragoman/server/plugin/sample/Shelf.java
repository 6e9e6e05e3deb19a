package io.dragoman.server.plugin.sample;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreProvider;
import io.dragoman.kernel.store.MemoryStore;
import java.io.IOException;
import java.util.Optional;

/** A store in memory, of the type "shelf". */
public final class Shelf implements StoreProvider, StoreProvider.Location {
    @Override
    public String type() {
        return "shelf";
    }

    @Override
    public Location configure(Settings settings) {
        return this;
    }

    @Override
    public Optional<Store> tryAcquire() throws IOException {
        return Optional.of(openToRead());
    }

    @Override
    public Store openToRead() throws IOException {
        if (!Flavour.inContext().equals(Traits.get("id"))) {
            throw new IOException("its driver was not found");
        }
        return new MemoryStore();
    }
}
