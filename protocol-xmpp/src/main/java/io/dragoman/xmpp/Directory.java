package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.REMOTE_SERVER_TIMEOUT;
import static io.dragoman.xmpp.StanzaError.Condition.RESOURCE_CONSTRAINT;
import static io.dragoman.xmpp.StanzaError.Condition.SERVICE_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The bound clients, their presence and the IQs that they owe each other. Any thread may call it. It posts to mailboxes
 * under its lock, so each client hears of changes in the order in which they were made.
 */
final class Directory {
    private final Map<Jid, Map<Jid, Resource>> byAccount = new HashMap<>();

    /**
     * The kernel has already ended any earlier holder of the address, which may not have heard yet. But it keeps users
     * apart, so it does not see that a client has claimed a name which another has proved. That client must go.
     */
    synchronized void add(Resource resource) {
        Resource sibling = accountOf(resource.jid).stream().findFirst().orElse(null);
        if (sibling != null && sibling.proven != resource.proven) {
            List<Resource> claimants = resource.proven ? resourcesOf(resource.jid) : List.of(resource);
            claimants.forEach(each -> evict(each, "a user has logged in with this name"));
            if (!resource.proven) {
                return;
            }
        }
        Resource earlier = find(resource.jid);
        if (earlier != null) {
            evict(earlier, "another connection has bound this resource");
        }
        byAccount
                .computeIfAbsent(resource.jid.bare(), account -> new LinkedHashMap<>(2))
                .put(resource.jid, resource);
    }

    synchronized void remove(Resource resource) {
        Map<Jid, Resource> account = byAccount.get(resource.jid.bare());
        if (account == null || !account.remove(resource.jid, resource)) {
            return;
        }
        if (account.isEmpty()) {
            byAccount.remove(resource.jid.bare());
        }
        withdraw(resource, resource.absence());
        resource.openQueries.values().forEach(reply -> bounce(reply, gone(resource.jid)));
        resource.openQueries.clear();
    }

    static StanzaError gone(Jid jid) {
        return SERVICE_UNAVAILABLE.because(jid + " is not available");
    }

    static StanzaError full(Jid jid) {
        return RESOURCE_CONSTRAINT.because(jid + " has too much to read already");
    }

    synchronized @Nullable Resource find(Jid jid) {
        return byAccount.getOrDefault(jid.bare(), Map.of()).get(jid);
    }

    synchronized List<Resource> resourcesOf(Jid account) {
        return List.copyOf(accountOf(account));
    }

    /** Who gets a message to an account: its available resources of the top priority, or of any that is not negative. */
    synchronized List<Resource> readersOf(Jid account, boolean all) {
        List<Resource> available = audience(account);
        int top = available.stream().mapToInt(each -> each.priority).max().orElse(0);
        int least = all ? 0 : Math.max(0, top);
        return available.stream().filter(each -> each.priority >= least).toList();
    }

    /** Tells the sender of a stanza, if it is still there, that the stanza did not arrive. */
    synchronized void bounce(Reply reply, StanzaError error) {
        Resource sender = find(reply.to());
        if (sender != null && reply.wanted()) {
            sender.mailbox.insist(Letter.of(reply.errorStanza(error)), sender.jid);
        }
    }

    /** Passes on a query, and sees to it that it is answered. Throws {@link StanzaError}. */
    synchronized void ask(Jid to, Letter query, Reply reply) {
        Resource asked = find(to);
        if (asked == null) {
            throw gone(to);
        }
        if (!asked.mailbox.offer(query, to)) {
            throw full(to);
        }
        asked.openQueries.put(new Resource.Query(reply.to(), reply.id()), reply);
        if (asked.openQueries.size() > Limits.OPEN_QUERIES) {
            Iterator<Reply> oldest = asked.openQueries.values().iterator();
            bounce(oldest.next(), REMOTE_SERVER_TIMEOUT.because(to + " leaves too many queries unanswered"));
            oldest.remove();
        }
    }

    synchronized boolean owes(Resource resource, Resource.Query query) {
        return resource.openQueries.containsKey(query);
    }

    /** Passes on an answer. If there is no room for it, an asker that still waits gets an error instead. */
    synchronized void answer(Resource from, Resource.Query query, Letter answer) {
        Reply awaited = from.openQueries.remove(query);
        Resource asker = find(query.asker());
        if (asker != null && !asker.mailbox.offer(answer, asker.jid) && awaited != null) {
            bounce(awaited, full(asker.jid));
        }
    }

    /** Makes a resource available, or changes its presence. Its account's available resources are told, itself too. */
    synchronized void announce(Resource resource, Letter presence, int priority) {
        boolean arrives = resource.presence == null;
        resource.presence = presence;
        resource.priority = priority;
        resource.mailbox.insist(presence, resource.jid);
        for (Resource sibling : siblingsToTell(resource)) {
            sibling.mailbox.insist(presence, sibling.jid);
            if (arrives) {
                resource.mailbox.insist(requireNonNull(sibling.presence), resource.jid);
            }
        }
    }

    /** Makes a resource unavailable, and tells all who were told otherwise. */
    synchronized void withdraw(Resource resource, Letter absence) {
        Set<Resource> told = new LinkedHashSet<>();
        if (resource.presence != null) {
            told.add(resource);
            told.addAll(siblingsToTell(resource));
        }
        resource.toldOfPresence.forEach(jid -> told.addAll(audience(jid)));
        told.forEach(each -> each.mailbox.insist(absence, each.jid));
        resource.toldOfPresence.clear();
        resource.presence = null;
    }

    /** Passes on a presence that names its receiver. Throws {@link StanzaError}. */
    synchronized void direct(Resource from, Jid to, Letter presence, boolean available) {
        List<Resource> audience = audience(to);
        if (!available) {
            from.toldOfPresence.remove(to);
        } else if (!audience.isEmpty()) {
            if (from.toldOfPresence.size() >= Limits.INTERESTS) {
                from.toldOfPresence.removeIf(jid -> audience(jid).isEmpty());
            }
            if (from.toldOfPresence.size() >= Limits.INTERESTS && !from.toldOfPresence.contains(to)) {
                throw RESOURCE_CONSTRAINT.because("presence may be directed to " + Limits.INTERESTS + " addresses");
            }
            from.toldOfPresence.add(to);
        }
        boolean taken = true;
        for (Resource receiver : audience) {
            taken &= receiver.mailbox.offer(presence, to);
        }
        if (!taken) {
            throw full(to);
        }
    }

    private void evict(Resource resource, String cause) {
        remove(resource);
        resource.mailbox.evict(StreamError.Condition.CONFLICT.because(cause));
    }

    private List<Resource> audience(Jid jid) {
        if (jid.isBare()) {
            return accountOf(jid).stream().filter(each -> each.presence != null).toList();
        }
        Resource resource = find(jid);
        return resource == null ? List.of() : List.of(resource);
    }

    private List<Resource> siblingsToTell(Resource resource) {
        if (accountOf(resource.jid).size() > Limits.RESOURCES_SHARING_PRESENCE) {
            return List.of();
        }
        return audience(resource.jid.bare()).stream()
                .filter(each -> !each.jid.equals(resource.jid))
                .toList();
    }

    private Collection<Resource> accountOf(Jid jid) {
        return byAccount.getOrDefault(jid.bare(), Map.of()).values();
    }
}
