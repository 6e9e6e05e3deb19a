package io.dragoman.kernel.access;

import io.dragoman.api.access.Right;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Allows those who have a role to do some things with some addresses.
 *
 * @param pattern may have {@link #USER} for a segment
 */
public record Rule(String role, Set<Right> rights, AddressPattern pattern) {
    /** Stands for the user's name, which is always one literal segment. */
    public static final String USER = "{user}";

    /** Throws {@link IllegalArgumentException} for braces that are not a whole {@link #USER} segment. */
    public Rule {
        rights = Set.copyOf(rights);
        for (String segment : pattern.segments()) {
            if (!segment.equals(USER) && (segment.contains("{") || segment.contains("}"))) {
                throw new IllegalArgumentException(
                        "\"" + segment + "\" has braces, but a rule knows only " + USER + ", as a whole segment");
            }
        }
    }

    /**
     * What {@link #USER} stands for, or null if it matches nothing. A dot within a segment is spelt as a slash, so a
     * name with a slash has no segment: it would be another user's.
     */
    static @Nullable String segmentOf(String user) {
        return user.isEmpty() || user.contains("/") ? null : user.replace('.', '/');
    }

    /** Whether it matches every address that the other pattern does. */
    boolean covers(AddressPattern wanted, @Nullable String user) {
        List<String> own = pattern.segments();
        List<String> asked = wanted.segments();
        boolean fits =
                pattern.openEnded() ? asked.size() >= own.size() : !wanted.openEnded() && asked.size() == own.size();
        if (!fits || wanted.kind() != pattern.kind() || (!asked.isEmpty() && hides(asked.get(0)))) {
            return false;
        }
        for (int i = 0; i < own.size(); i++) {
            if (!own.get(i).equals(AddressPattern.ANY) && !asked.get(i).equals(literal(own.get(i), user))) {
                return false;
            }
        }
        return true;
    }

    /** Like {@link #covers} for one address. It is on the path of a send, so it does not split the name. */
    boolean matches(Address address, @Nullable String user) {
        String name = address.name();
        if (address.kind() != pattern.kind() || hides(name)) {
            return false;
        }
        List<String> own = pattern.segments();
        int start = 0;
        for (int i = 0; i < own.size(); i++) {
            if (start > name.length()) {
                return false;
            }
            int dot = name.indexOf('.', start);
            int end = dot < 0 ? name.length() : dot;
            if (!own.get(i).equals(AddressPattern.ANY)) {
                String literal = literal(own.get(i), user);
                if (literal == null || literal.length() != end - start || !name.startsWith(literal, start)) {
                    return false;
                }
            }
            start = end + 1;
        }
        return pattern.openEnded() || start > name.length();
    }

    /** Names that start with $ are the broker's, and only a rule that spells one out reaches them. */
    private boolean hides(String name) {
        return name.startsWith("$")
                && (pattern.segments().isEmpty() || !pattern.segments().get(0).startsWith("$"));
    }

    private static @Nullable String literal(String segment, @Nullable String user) {
        return segment.equals(USER) ? user : segment;
    }
}
