package io.dragoman.kernel.session;

import io.dragoman.api.access.Identity;
import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.limit.ClientLimits;

/** What a client may do, for one who has no kernel to ask. */
public final class Rights {
    private Rights() {}

    public static boolean allow(
            AccessPolicy policy, ClientLimits limits, Identity client, Right right, Address address) {
        return new Gatekeeper(policy.permissionsOf(client), limits).may(right, address);
    }
}
