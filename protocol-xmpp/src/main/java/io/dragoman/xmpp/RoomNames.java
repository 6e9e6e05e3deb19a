package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.NOT_ACCEPTABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spells a topic as a room's name and back. An address has no upper case and forbids some signs, so any byte of the
 * topic's UTF-8 may be written as a backslash and two hexadecimal digits, as XEP-0106 does for those signs.
 */
final class RoomNames {
    private static final Pattern ESCAPES = Pattern.compile("(?:\\\\[0-9a-f]{2})++");

    private RoomNames() {}

    /** Throws {@link StanzaError} for a name that is not one topic. */
    static Address topicOf(Jid room) {
        String name = ESCAPES.matcher(room.local())
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("\\").parseHex(run.group()), UTF_8)));
        Node node = Node.parse(Address.Kind.TOPIC.scheme() + XmlText.toLabel(name));
        if (node.hasWildcard()) {
            throw NOT_ACCEPTABLE.because("a room is one topic; for a wildcard, subscribe to a node");
        }
        return node.address();
    }

    /** Null if the name is too long for an address. */
    static @Nullable Jid roomOf(Address topic, Jid service) {
        Jid plain = service.withLocal(topic.name());
        if (plain != null && plain.local().equals(topic.name()) && topic.name().indexOf('\\') < 0) {
            return plain;
        }
        StringBuilder name = new StringBuilder();
        for (byte b : topic.name().getBytes(UTF_8)) {
            if ((b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '.' || b == '-' || b == '_') {
                name.append((char) b);
            } else {
                name.append('\\').append(HexFormat.of().toHexDigits(b));
            }
        }
        return service.withLocal(name.toString());
    }
}
