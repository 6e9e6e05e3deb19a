package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.routing.PatternTree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A pattern and an address, on a line each. Both must read back as written, and both matchers must agree on them. */
final class AddressTarget implements Target {
    @Override
    public boolean accepts(byte[] input) {
        String[] lines = new String(input, UTF_8).split("\n", 2);
        String written = lines[lines.length - 1];
        AddressPattern pattern;
        Address address;
        try {
            pattern = AddressPattern.parse(lines[0]);
            address = Address.parse(written);
        } catch (IllegalArgumentException refused) {
            return false;
        }
        PatternTree<AddressPattern> tree = new PatternTree<>();
        tree.put(pattern, pattern);
        List<AddressPattern> found = new ArrayList<>();
        tree.forEachMatching(address, found::add);
        if (!pattern.toString().equals(lines[0])
                || !address.toString().equals(written)
                || !AddressPattern.exactly(address).matches(address)
                || found.size() != (pattern.matches(address) ? 1 : 0)) {
            throw new AssertionError("a disagreement about " + pattern + " and " + address);
        }
        return true;
    }

    @Override
    public List<byte[]> seeds() {
        return Stream.of("topic://a.*.>\ntopic://a.b", "queue://*..é\nqueue://$x..é", "topic://>\ntopic://$temp.1")
                .map(seed -> seed.getBytes(UTF_8))
                .toList();
    }

    @Override
    public List<String> words() {
        return List.of("queue://", "topic://", ".*", ".>", "$", "..", ".a".repeat(30));
    }
}
