package io.dragoman.api.store;

import io.dragoman.api.settings.Settings;
import java.io.IOException;
import java.util.Optional;
import org.pf4j.ExtensionPoint;

/**
 * A kind of {@link Store}. A plugin implements it in a public class with a public constructor, and lists that class in
 * {@code META-INF/extensions.idx}.
 */
public interface StoreProvider extends ExtensionPoint {
    /** The value of {@code type} under {@code [store]} that chooses it. */
    String type();

    /** Reads its own keys of the {@code [store]} table. It opens nothing, for it is also called to check a configuration. */
    Location configure(Settings settings);

    /** One store, which one broker at a time may change. */
    interface Location {
        /**
         * Takes the store, making it if it is new. All that it then shows of earlier brokers' work is durable. The result
         * is empty while another broker has it, and a standby asks again.
         */
        Optional<Store> tryAcquire() throws IOException;

        /** Opens the store to be read only, whether or not a broker has it. */
        Store openToRead() throws IOException;
    }
}
