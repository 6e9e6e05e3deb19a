package io.dragoman.store.jdbc;

import io.dragoman.api.store.Store;
import io.dragoman.kernel.store.MemoryStore;

class MemoryStoreTest extends StoreContract {
    @Override
    Store newStore() {
        return new MemoryStore();
    }
}
