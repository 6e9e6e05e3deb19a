package io.dragoman.kernel.session;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Claims in the order of their delivery. They are the links themselves, so settling any one costs no search. */
final class ClaimList {
    private @Nullable Claim first;
    private @Nullable Claim last;
    private int size;
    private int ticketed;

    @Nullable
    Claim first() {
        return first;
    }

    int size() {
        return size;
    }

    /** How many have a ticket. */
    int ticketed() {
        return ticketed;
    }

    void add(Claim claim) {
        claim.list = this;
        claim.previous = last;
        if (last == null) {
            first = claim;
        } else {
            last.next = claim;
        }
        last = claim;
        size++;
        ticketed += claim.ticket == 0 ? 0 : 1;
    }

    void remove(Claim claim) {
        if (claim.previous == null) {
            first = claim.next;
        } else {
            claim.previous.next = claim.next;
        }
        if (claim.next == null) {
            last = claim.previous;
        } else {
            claim.next.previous = claim.previous;
        }
        claim.list = null;
        claim.previous = null;
        claim.next = null;
        size--;
        ticketed -= claim.ticket == 0 ? 0 : 1;
    }

    List<Claim> snapshot() {
        List<Claim> claims = new ArrayList<>();
        for (Claim claim = first; claim != null; claim = claim.next) {
            claims.add(claim);
        }
        return claims;
    }

    List<Claim> removeAll() {
        List<Claim> claims = snapshot();
        claims.forEach(this::remove);
        return claims;
    }
}
