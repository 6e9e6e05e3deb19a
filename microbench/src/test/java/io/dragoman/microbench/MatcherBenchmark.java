package io.dragoman.microbench;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.routing.PatternTree;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Finds the patterns that match an address, without the cache that the kernel keeps in front of this. */
public class MatcherBenchmark extends Timed {
    /** Each has an exact pattern and one with a wildcard. */
    @Param({"100", "100000"})
    public int devices;

    private final PatternTree<String> tree = new PatternTree<>();
    private List<Address> addresses;
    private int matches;

    @Setup
    public void subscribe() {
        add("topic://sensors.*.temp");
        for (int device = 0; device < devices; device++) {
            add("topic://sensors." + device + ".temp");
            add("topic://sensors." + device + ".>");
        }
        addresses = new SplittableRandom(1)
                .ints(BATCH, 0, devices)
                .mapToObj(device -> Address.topic("sensors." + device + ".temp"))
                .toList();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int match() {
        matches = 0;
        addresses.forEach(address -> tree.forEachMatching(address, pattern -> matches++));
        return matches;
    }

    private void add(String pattern) {
        tree.put(AddressPattern.parse(pattern), pattern);
    }
}
