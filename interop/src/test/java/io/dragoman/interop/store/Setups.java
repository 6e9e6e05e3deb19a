package io.dragoman.interop.store;

import io.dragoman.interop.support.Broker;
import java.nio.file.Path;

/** Brokers and {@code [store]} tables for the tests of this package. */
final class Setups {
    private Setups() {}

    /** For a life too short to gain from the optimising compiler. */
    static Broker quick(String tables) {
        return new Broker().config(tables).withoutLeakDetection();
    }

    static String h2(Path folder) {
        return "[store]\ntype = 'jdbc'\nurl = 'jdbc:h2:" + folder.resolve("database/broker") + "'\n";
    }
}
