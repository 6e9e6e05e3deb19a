package io.dragoman.kernel.access;

import io.dragoman.api.access.Authorizer;
import io.dragoman.api.access.Identity;
import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one client may do under one policy. Confined to one thread.
 *
 * <p>It remembers the last address that it let the client send to, and the rule that did. That takes no memory however
 * many addresses a client uses, and the usual send meets one rule however many there are.
 */
public final class Permissions {
    private static final Logger LOG = LoggerFactory.getLogger(Permissions.class);

    private final AccessPolicy policy;
    private final Identity identity;
    private final boolean admitted;
    private final boolean unrestricted;
    private final @Nullable String userSegment;
    private @Nullable Address lastTarget;
    private @Nullable Rule lastSendRule;
    private int faults;

    Permissions(AccessPolicy policy, Identity login, @Nullable Set<String> roles) {
        this.policy = policy;
        identity = roles == null || roles.equals(login.roles())
                ? login
                : new Identity(login.user(), roles, login.proof(), login.expiresAt());
        admitted = roles != null;
        unrestricted = login.proof() == Identity.Proof.BROKER
                || (admitted && policy.rules().isEmpty() && policy.authorizers().isEmpty());
        userSegment = Rule.segmentOf(login.user());
    }

    /** With its present roles. */
    public Identity identity() {
        return identity;
    }

    /** If not, nothing is allowed. */
    public boolean isAdmitted() {
        return admitted;
    }

    public boolean isUnrestricted() {
        return unrestricted;
    }

    /** How many denials were only because a plugin threw. */
    public int faults() {
        return faults;
    }

    /** Anyone may send to a temporary destination. */
    public boolean maySend(Address address) {
        if (unrestricted || address.equals(lastTarget)) {
            return true;
        }
        boolean allowed = address.isTemporary() ? admitted : decideSend(address);
        if (allowed) {
            lastTarget = address;
        }
        return allowed;
    }

    /** Whether the right holds for every address that the pattern matches. One rule must cover them all. */
    public boolean allows(Right right, AddressPattern addresses) {
        if (unrestricted || !admitted) {
            return admitted;
        }
        for (Authorizer authorizer : policy.authorizers()) {
            Authorizer.Decision decision = ask(authorizer, right, addresses);
            if (decision != Authorizer.Decision.ABSTAIN) {
                return decision == Authorizer.Decision.ALLOW;
            }
        }
        return policy.rules().isEmpty()
                || policy.rules().stream().anyMatch(rule -> grants(rule, right) && rule.covers(addresses, userSegment));
    }

    private boolean decideSend(Address address) {
        if (!admitted || !policy.authorizers().isEmpty()) {
            return allows(Right.SEND, AddressPattern.exactly(address));
        }
        if (lastSendRule != null && lastSendRule.matches(address, userSegment)) {
            return true;
        }
        for (Rule rule : policy.rules()) {
            if (rule.matches(address, userSegment) && grants(rule, Right.SEND)) {
                lastSendRule = rule;
                return true;
            }
        }
        return false;
    }

    private boolean grants(Rule rule, Right right) {
        return rule.rights().contains(right) && identity.roles().contains(rule.role());
    }

    // A fault in a plugin must not stop the kernel, on whose thread this runs.
    private Authorizer.Decision ask(Authorizer authorizer, Right right, AddressPattern addresses) {
        try {
            return authorizer.decide(identity, right, addresses);
        } catch (Throwable fault) {
            faults++;
            LOG.error("Denied {} access to {} after a fault in a plugin", identity, addresses, fault);
            return Authorizer.Decision.DENY;
        }
    }
}
