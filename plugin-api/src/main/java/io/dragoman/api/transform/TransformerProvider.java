package io.dragoman.api.transform;

import io.dragoman.api.settings.Settings;
import org.pf4j.ExtensionPoint;

/**
 * A kind of {@link Transformer}. A plugin implements it in a public class with a public constructor, and lists that class
 * in {@code META-INF/extensions.idx}.
 */
public interface TransformerProvider extends ExtensionPoint {
    /** What a route calls it under {@code transform}. No two plugins can have the same. */
    String name();

    /** Reads the plugin's own {@code [plugin.ID]} table, before any {@link #create}. */
    default void configure(Settings settings) {}

    /**
     * Makes the transformer for one route, from the keys beside {@code name} there. It opens nothing, for it is also
     * called to check a configuration, and a transformer is never closed.
     */
    Transformer create(Settings options);
}
