package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.SERVICE_UNAVAILABLE;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is in which room. What they say goes through the kernel; this holds only nicknames and presence. A room is here
 * while it has an occupant.
 *
 * <p>Any thread may call it. It posts to mailboxes under its lock, so each occupant hears of changes in their order.
 */
final class Rooms {
    /** One client in one room. The fields that change are guarded by the rooms. */
    static final class Occupant {
        private final Jid client;
        private final Mailbox mailbox;
        private Jid nickname;

        // Null until it is announced: it holds its nickname, but neither sees nor is seen.
        private @Nullable Letter presence;

        /** The nickname is the room's address with a resource. */
        Occupant(Jid client, Mailbox mailbox, Jid nickname) {
            this.client = client;
            this.mailbox = mailbox;
            this.nickname = nickname;
        }

        Jid client() {
            return client;
        }

        Mailbox mailbox() {
            return mailbox;
        }
    }

    private final Map<Jid, Map<Jid, Occupant>> byRoom = new HashMap<>();

    /** Takes a nickname for an occupant. Throws {@link StanzaError}. */
    synchronized void reserve(Occupant occupant) {
        Map<Jid, Occupant> room = roomOf(occupant.nickname);
        Occupant holder = room.get(occupant.nickname);
        // The same address can only be a connection that has been replaced, and is about to hear so.
        if (holder != null && !holder.client.equals(occupant.client)) {
            throw taken(occupant.nickname);
        }
        if (holder == null && room.size() >= Limits.OCCUPANTS) {
            throw SERVICE_UNAVAILABLE.because("a room holds " + Limits.OCCUPANTS + " occupants");
        }
        byRoom.computeIfAbsent(occupant.nickname.bare(), name -> new LinkedHashMap<>())
                .put(occupant.nickname, occupant);
    }

    /** Shows an occupant's presence to the others, and returns theirs. */
    synchronized List<Letter> announce(Occupant occupant, Letter presence) {
        occupant.presence = presence;
        tellOthers(occupant, presence);
        return othersThan(occupant).map(other -> requireNonNull(other.presence)).toList();
    }

    /** Changes a nickname, and tells the others if they knew the old one. Throws {@link StanzaError}. */
    synchronized void rename(Occupant occupant, Jid nickname, Letter farewell) {
        Map<Jid, Occupant> room = roomOf(nickname);
        if (room.containsKey(nickname) || !isSeated(occupant)) {
            throw taken(nickname);
        }
        tellOthers(occupant, farewell);
        room.remove(occupant.nickname);
        occupant.nickname = nickname;
        room.put(nickname, occupant);
    }

    synchronized void leave(Occupant occupant, Letter farewell) {
        if (isSeated(occupant)) {
            tellOthers(occupant, farewell);
            Map<Jid, Occupant> room = roomOf(occupant.nickname);
            room.remove(occupant.nickname);
            if (room.isEmpty()) {
                byRoom.remove(occupant.nickname.bare());
            }
        }
    }

    /** Passes on what an occupant that is far behind can do without. */
    synchronized void offerToOthers(Occupant occupant, Letter letter) {
        audienceOf(occupant).forEach(other -> other.mailbox.offer(letter, other.client));
    }

    synchronized @Nullable Occupant find(Jid nickname) {
        Occupant occupant = roomOf(nickname).get(nickname);
        return occupant == null || occupant.presence == null ? null : occupant;
    }

    private void tellOthers(Occupant occupant, Letter letter) {
        audienceOf(occupant).forEach(other -> other.mailbox.insist(letter, other.client));
    }

    private Stream<Occupant> audienceOf(Occupant occupant) {
        return occupant.presence != null && isSeated(occupant) ? othersThan(occupant) : Stream.empty();
    }

    private boolean isSeated(Occupant occupant) {
        return occupant.equals(roomOf(occupant.nickname).get(occupant.nickname));
    }

    private Stream<Occupant> othersThan(Occupant occupant) {
        return roomOf(occupant.nickname).values().stream()
                .filter(other -> other.presence != null && !other.equals(occupant));
    }

    private Map<Jid, Occupant> roomOf(Jid nickname) {
        return byRoom.getOrDefault(nickname.bare(), Map.of());
    }

    private static StanzaError taken(Jid nickname) {
        return StanzaError.Condition.CONFLICT.because("the nickname " + nickname.resource() + " is taken");
    }
}
