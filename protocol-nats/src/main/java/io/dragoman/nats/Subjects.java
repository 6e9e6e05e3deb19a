package io.dragoman.nats;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spells addresses as subjects: {@code a.b} is a topic and {@code $queue.a.b} a queue.
 *
 * <p>What a subject cannot hold is escaped: white space as {@code %20} and so on, and a segment that is empty, {@code *}
 * or {@code >} as {@code %00}, {@code %2A} or {@code %3E}. A percent sign is escaped only where it would read as one of
 * those, so each address has exactly one subject and each subject one address.
 */
final class Subjects {
    private static final String QUEUE = "$queue.";
    private static final Map<String, String> SPECIAL_SEGMENTS = Map.of("", "%00", "*", "%2A", ">", "%3E");
    private static final Map<String, String> SPECIAL_TOKENS = Map.of("%00", "", "%2A", "*", "%3E", ">");
    private static final String ESCAPE = "(?:25)*+(?:09|0A|0D|20)";
    private static final Pattern LIKE_A_SPECIAL_TOKEN = Pattern.compile("%(?:25)*+(?:00|2A|3E)");
    private static final Pattern TO_ESCAPE = Pattern.compile("[\t\n\r ]|%(?=" + ESCAPE + ")");
    private static final Pattern ESCAPED = Pattern.compile("%(?:09|0A|0D|20|25(?=" + ESCAPE + "))");

    private Subjects() {}

    /** Null for a topic whose name starts with a prefix that means something else here. */
    static @Nullable String spell(Address address) {
        String name = address.name();
        if (!address.isQueue() && (name.startsWith(QUEUE) || name.startsWith(ReplySubject.PREFIX))) {
            return null;
        }
        String subject = isPlain(name)
                ? name
                : address.segments().stream().map(Subjects::token).collect(Collectors.joining("."));
        return address.isQueue() ? QUEUE + subject : subject;
    }

    /** Throws {@link IllegalArgumentException} for a subject that is malformed or has a wildcard. */
    static Address address(String subject) {
        String name = withoutPrefix(subject);
        Address address = isPlain(name)
                ? new Address(kindOf(subject), name)
                : pattern(subject).exactAddress();
        if (address == null) {
            throw new IllegalArgumentException("only a subscription may have a wildcard");
        }
        return address;
    }

    /** Throws {@link IllegalArgumentException} for a malformed subject. */
    static AddressPattern pattern(String subject) {
        List<String> segments = new ArrayList<>();
        boolean openEnded = false;
        for (String token : withoutPrefix(subject).split("\\.", Address.MAX_SEGMENTS + 1)) {
            if (token.isEmpty() || openEnded) {
                throw new IllegalArgumentException(openEnded ? "> may only be the last token" : "a token is empty");
            }
            // Unlike the broker's, this > stands for at least one segment.
            openEnded = token.equals(">");
            segments.add(openEnded || token.equals("*") ? AddressPattern.ANY : segment(token));
        }
        return new AddressPattern(kindOf(subject), segments, openEnded);
    }

    private static Address.Kind kindOf(String subject) {
        return subject.startsWith(QUEUE) ? Address.Kind.QUEUE : Address.Kind.TOPIC;
    }

    private static String withoutPrefix(String subject) {
        if (subject.startsWith(ReplySubject.PREFIX)) {
            throw new IllegalArgumentException("only the broker makes subjects that start with " + ReplySubject.PREFIX);
        }
        return subject.startsWith(QUEUE) ? subject.substring(QUEUE.length()) : subject;
    }

    /** Whether it surely reads the same as a name and as a subject. */
    private static boolean isPlain(String name) {
        char previous = '.';
        for (int i = 0; i < name.length(); i++) {
            char next = name.charAt(i);
            if (next <= ' ' || next == '%' || next == '*' || next == '>' || (next == '.' && previous == '.')) {
                return false;
            }
            previous = next;
        }
        return previous != '.';
    }

    private static String token(String segment) {
        if (LIKE_A_SPECIAL_TOKEN.matcher(segment).matches()) {
            return "%25" + segment.substring(1);
        }
        String special = SPECIAL_SEGMENTS.get(segment);
        return special != null ? special : TO_ESCAPE.matcher(segment).replaceAll(Subjects::escape);
    }

    private static String segment(String token) {
        if (LIKE_A_SPECIAL_TOKEN.matcher(token).matches()) {
            return SPECIAL_TOKENS.getOrDefault(token, "%" + token.substring("%25".length()));
        }
        return ESCAPED.matcher(token).replaceAll(Subjects::unescape);
    }

    private static String escape(MatchResult character) {
        return "%%%02X".formatted((int) character.group().charAt(0));
    }

    private static String unescape(MatchResult escape) {
        return Character.toString(Integer.parseInt(escape.group().substring(1), 16));
    }
}
