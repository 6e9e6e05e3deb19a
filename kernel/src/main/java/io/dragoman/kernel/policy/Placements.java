package io.dragoman.kernel.policy;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.journal.Placement;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** How the policies want the messages of each address stored. Confined to one thread. */
public final class Placements implements Function<Address, Placement> {
    private static final int MAX_REMEMBERED = 8192;

    private final Policies policies;
    private final Map<Address, Placement> remembered = new HashMap<>();
    private boolean uniform;

    public Placements(Policies policies) {
        this.policies = policies;
        forget();
    }

    /** Call it when the policies have changed. */
    public void forget() {
        remembered.clear();
        uniform = !policies.anySets(Setting.JOURNAL) && !policies.anySets(Setting.COMPRESSION);
    }

    @Override
    public Placement apply(Address address) {
        if (uniform) {
            return Placement.PLAIN;
        }
        if (remembered.size() > MAX_REMEMBERED) {
            remembered.clear();
        }
        return remembered.computeIfAbsent(address, this::lookUp);
    }

    private Placement lookUp(Address address) {
        Rules rules = policies.at(address);
        return new Placement(rules.get(Setting.JOURNAL), rules.get(Setting.COMPRESSION) == Setting.Compression.LZ4);
    }
}
