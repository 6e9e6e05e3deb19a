package io.dragoman.kernel.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PatternTreeTest {
    private static final Arbitrary<Address> ADDRESSES = Arbitraries.of("a", "b", "", "$a", "*", ">")
            .list()
            .ofMinSize(1)
            .ofMaxSize(3)
            .map(segments -> String.join(".", segments))
            .filter(name -> !name.isEmpty())
            .map(Address::topic);

    @Property(seed = "1", tries = 300)
    void itFindsThePatternsThatMatchAnAddress(
            @ForAll("patterns") List<AddressPattern> added,
            @ForAll("patterns") List<AddressPattern> removed,
            @ForAll("addresses") List<Address> addresses) {
        PatternTree<AddressPattern> tree = new PatternTree<>();
        added.forEach(pattern -> tree.put(pattern, pattern));
        removed.forEach(tree::remove);

        for (Address address : addresses) {
            List<AddressPattern> found = new ArrayList<>();
            tree.forEachMatching(address, found::add);
            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(added.stream()
                            .distinct()
                            .filter(pattern -> !removed.contains(pattern) && pattern.matches(address))
                            .toList());
        }
    }

    @Property(seed = "2", tries = 300)
    void itFindsTheAddressesWithinAPattern(
            @ForAll("addresses") List<Address> addresses, @ForAll("patterns") List<AddressPattern> patterns) {
        PatternTree<Address> tree = new PatternTree<>();
        addresses.forEach(address -> tree.put(AddressPattern.exactly(address), address));

        for (AddressPattern pattern : patterns) {
            List<Address> found = new ArrayList<>();
            tree.forEachWithin(pattern, found::add);
            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(addresses.stream()
                            .distinct()
                            .filter(pattern::matches)
                            .toList());
        }
    }

    @Provide
    Arbitrary<List<Address>> addresses() {
        return ADDRESSES.list().ofMaxSize(30);
    }

    @Provide
    Arbitrary<List<AddressPattern>> patterns() {
        return Arbitraries.oneOf(
                        ADDRESSES.map(AddressPattern::exactly),
                        ADDRESSES
                                .filter(address -> !address.name().contains(">."))
                                .map(AddressPattern::withWildcards))
                .list()
                .ofMaxSize(30);
    }
}
