package io.dragoman.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreProvider.Location;
import io.dragoman.api.store.StoreUnavailableException;
import java.io.IOException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a store must also do if it outlasts its broker. */
abstract class LastingStoreContract extends StoreContract {
    Location location;

    abstract Location newLocation() throws Exception;

    /** Takes the store from its holder, which is not told. */
    abstract Store usurp() throws Exception;

    @Override
    Store newStore() throws Exception {
        location = newLocation();
        return location.tryAcquire().orElseThrow();
    }

    @Test
    void oneBrokerAtATimeHasItAndTheNextFindsWhatWasSynced() throws IOException {
        write(NAME, "kept", " for good");
        assertThat(location.tryAcquire()).isEmpty();
        store.requireHeld();
        store.close();

        store = location.tryAcquire().orElseThrow();
        assertThat(text(store, NAME)).isEqualTo("kept for good");
    }

    @Test
    void itCanBeReadBesideItsBroker() throws IOException {
        write(NAME, "seen", " by both");
        try (Store onlooker = location.openToRead()) {
            assertThat(text(onlooker, NAME)).isEqualTo("seen by both");
        }
        assertThat(location.tryAcquire()).isEmpty();
    }

    @Test
    void aBrokerThatLostItChangesNothingMore() throws Exception {
        try (Store.Writer writer = store.create(NAME, bytes("before"));
                Store successor = usurp()) {
            ThrowingCallable append = () -> {
                writer.write(bytes(" and after"), 6);
                writer.sync();
            };
            for (ThrowingCallable change : List.<ThrowingCallable>of(
                    append, () -> store.create("new", bytes("x")), () -> store.delete(NAME), store::requireHeld)) {
                assertThatThrownBy(change)
                        .isInstanceOf(IOException.class)
                        .isNotInstanceOf(StoreUnavailableException.class)
                        .hasMessageContaining("another may have taken over");
            }
            assertThat(successor.list()).containsExactly(NAME);
            assertThat(text(successor, NAME)).isEqualTo("before");
        }
    }
}
