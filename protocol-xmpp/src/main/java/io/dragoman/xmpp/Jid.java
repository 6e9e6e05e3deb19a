package io.dragoman.xmpp;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.jxmpp.JxmppContext;
import org.jxmpp.jid.parts.Domainpart;
import org.jxmpp.jid.parts.Localpart;
import org.jxmpp.jid.parts.Resourcepart;
import org.jxmpp.stringprep.XmppStringprepException;
import org.jxmpp.stringprep.rocksxmppprecis.RocksXmppPrecisStringprep;

/** An XMPP address, normalised as RFC 7622 says. A part that is absent is empty. */
record Jid(String local, String domain, String resource) {
    private static final int MAX_CHARACTERS = 3 * 1023 + 2;
    private static final Pattern FORBIDDEN_SIGN = Pattern.compile("[\"&'/:<>@]");

    private static final JxmppContext RULES = JxmppContext.builder()
            .withXmppStringprep(RocksXmppPrecisStringprep.INSTANCE)
            .build();

    /** Null if the text is not an address. */
    static @Nullable Jid parse(String text) {
        if (text.length() > MAX_CHARACTERS) {
            return null;
        }
        int slash = text.indexOf('/');
        String bare = slash < 0 ? text : text.substring(0, slash);
        int at = bare.indexOf('@');
        try {
            String local =
                    at < 0 ? "" : Localpart.from(bare.substring(0, at), RULES).toString();
            String domain = Domainpart.from(bare.substring(at + 1), RULES).toString();
            String resource = slash < 0
                    ? ""
                    : Resourcepart.from(text.substring(slash + 1), RULES).toString();
            // The library looks for these before it maps their full-width forms to them.
            return FORBIDDEN_SIGN.matcher(local + domain).find() ? null : new Jid(local, domain, resource);
        } catch (XmppStringprepException | IllegalArgumentException malformed) {
            return null;
        }
    }

    /** The account or room of this name at this domain; null if the name cannot be one. */
    @Nullable
    Jid withLocal(String name) {
        return name.indexOf('/') < 0 && name.indexOf('@') < 0 ? parse(name + "@" + domain) : null;
    }

    /** Null if the name cannot be a resource. */
    @Nullable
    Jid withResource(String name) {
        return parse(bare() + "/" + name);
    }

    Jid bare() {
        return isBare() ? this : new Jid(local, domain, "");
    }

    boolean isBare() {
        return resource.isEmpty();
    }

    boolean isDomain() {
        return local.isEmpty() && isBare();
    }

    @Override
    public String toString() {
        return (local.isEmpty() ? domain : local + "@" + domain) + (isBare() ? "" : "/" + resource);
    }
}
