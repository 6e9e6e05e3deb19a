package io.dragoman.kernel.feed;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.backlog.Entry;
import io.dragoman.kernel.backlog.Lane;
import io.dragoman.kernel.limit.Quota;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which taker has each message group of one feed.
 *
 * <p>A group moves only while none of its messages is out, so it stays in order. It moves when its owner has gone, when
 * its sender has ended it, or when it is the longest unused of too many. Takers pass over the messages of others'
 * groups, so a move sends them back to look again, unless the owner has caught up with all that they passed.
 */
final class MessageGroups {
    static final int MAX_GROUPS = 65_536;

    private static final int MIN_GROUPS = 256;
    private static final int GROUP_BYTES = 160;

    private final Quota quota;
    private final Runnable rewind;
    private final Map<String, Group> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    // So many had messages out at the last clearing. Leaving them out of the count keeps clearings rare.
    private int unmovable;

    MessageGroups(Quota quota, Runnable rewind) {
        this.quota = quota;
        this.rewind = rewind;
    }

    /** Says whether the taker may have this entry, which it then must take. */
    boolean claim(Taker taker, Entry entry, Message message) {
        String name = message.group();
        if (name == null) {
            return true;
        }
        Group group = leastRecentFirst.get(name);
        taker.opensGroup = group == null;
        if (group == null) {
            group = new Group(name, taker);
            leastRecentFirst.put(name, group);
            quota.take(group.cost());
        } else if (group.owner != taker) {
            group.passOver(entry);
            group.leftBehind |= group.owner != null && !group.owner.wants(entry, message);
            return false;
        }
        group.take(entry);
        group.ending = endsGroup(message);
        entry.group = group;
        return true;
    }

    void settled(Entry entry) {
        Group group = (Group) requireNonNull(entry.group);
        entry.group = null;
        if (--group.out == 0 && (group.ending || group.owner == null)) {
            leastRecentFirst.remove(group.name);
            forget(group);
        }
    }

    void ownerLeft(Taker taker) {
        for (Iterator<Group> all = leastRecentFirst.values().iterator(); all.hasNext(); ) {
            Group group = all.next();
            if (group.owner == taker) {
                group.owner = null;
                if (group.out == 0) {
                    all.remove();
                    forget(group);
                }
            }
        }
    }

    /** Forgets the older half of the groups if there are too many, and says whether it did. */
    boolean makeRoom() {
        int movable = leastRecentFirst.size() - unmovable;
        if (movable < MIN_GROUPS || (movable < MAX_GROUPS && quota.hasRoomFor(GROUP_BYTES))) {
            return false;
        }
        int toGo = leastRecentFirst.size() / 2;
        unmovable = 0;
        for (Iterator<Group> all = leastRecentFirst.values().iterator(); toGo > 0 && all.hasNext(); ) {
            Group group = all.next();
            if (group.out == 0) {
                all.remove();
                forget(group);
                toGo--;
            } else {
                unmovable++;
            }
        }
        return true;
    }

    void clear() {
        leastRecentFirst.values().forEach(group -> quota.give(group.cost()));
        leastRecentFirst.clear();
    }

    private void forget(Group group) {
        quota.give(group.cost());
        if (group.passedId != 0 || group.leftBehind) {
            rewind.run();
        }
    }

    private static boolean endsGroup(Message message) {
        Property sequence = message.property(Property.GROUP_SEQUENCE);
        return sequence != null && sequence.text().startsWith("-");
    }

    private static final class Group {
        final String name;

        @Nullable
        Taker owner;

        int out;
        boolean ending;

        // The place, furthest back in the backlog, that another taker has passed and the owner has not reached.
        long passedId;
        int passedRank;
        // Another taker has passed a message that the owner will never take.
        boolean leftBehind;

        Group(String name, Taker owner) {
            this.name = name;
            this.owner = owner;
        }

        void passOver(Entry entry) {
            if (passedId == 0 || reachesPassed(entry)) {
                passedId = entry.id();
                passedRank = Lane.rank(entry.lane());
            }
        }

        void take(Entry entry) {
            out++;
            if (reachesPassed(entry)) {
                passedId = 0;
            }
        }

        long cost() {
            return GROUP_BYTES + 2L * name.length();
        }

        private boolean reachesPassed(Entry entry) {
            int rank = Lane.rank(entry.lane());
            return rank == passedRank ? entry.id() >= passedId : rank < passedRank;
        }
    }
}
