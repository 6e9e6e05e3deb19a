package io.dragoman.server.plugin.sample;

import java.util.ServiceLoader;

/** A service that only a jar's own class loader lists. */
public class Flavour {
    /** The id of the plugin whose service the context class loader finds. */
    static String inContext() {
        return ServiceLoader.load(Flavour.class).findFirst().isPresent() ? Traits.get("id") : "nothing";
    }
}
