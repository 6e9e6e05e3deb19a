package io.dragoman.xmpp;

import io.dragoman.api.session.Refusal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why one stanza is refused (RFC 6120, section 8.3). The stream goes on. */
final class StanzaError extends RuntimeException {
    private static final long serialVersionUID = 1;

    enum Condition {
        BAD_REQUEST("modify"),
        CONFLICT("cancel"),
        FEATURE_NOT_IMPLEMENTED("cancel"),
        FORBIDDEN("auth"),
        INTERNAL_SERVER_ERROR("wait"),
        ITEM_NOT_FOUND("cancel"),
        JID_MALFORMED("modify"),
        NOT_ACCEPTABLE("modify"),
        NOT_ALLOWED("cancel"),
        POLICY_VIOLATION("modify"),
        REMOTE_SERVER_NOT_FOUND("cancel"),
        REMOTE_SERVER_TIMEOUT("wait"),
        RESOURCE_CONSTRAINT("wait"),
        SERVICE_UNAVAILABLE("cancel"),
        UNEXPECTED_REQUEST("cancel");

        private final String type;

        Condition(String type) {
            this.type = type;
        }

        StanzaError because(String cause) {
            return new StanzaError(this, cause, null);
        }

        /** With the element by which an extension names the fault more exactly. */
        StanzaError because(String cause, Element detail) {
            return new StanzaError(this, cause, detail);
        }
    }

    private final Condition condition;
    private final transient @Nullable Element detail;

    private StanzaError(Condition condition, String cause, @Nullable Element detail) {
        super(XmlText.excerpt(cause), null, false, false);
        this.condition = condition;
        this.detail = detail;
    }

    static StanzaError of(Refusal refusal) {
        Condition condition = switch (refusal.reason()) {
            case INVALID -> Condition.BAD_REQUEST;
            case UNSUPPORTED -> Condition.FEATURE_NOT_IMPLEMENTED;
            case NOT_FOUND, DELETED -> Condition.ITEM_NOT_FOUND;
            case IN_USE -> Condition.CONFLICT;
            case NOT_AUTHENTICATED, NOT_ALLOWED -> Condition.FORBIDDEN;
            case LIMIT, TOO_SLOW -> Condition.RESOURCE_CONSTRAINT;
            default -> Condition.INTERNAL_SERVER_ERROR;
        };
        return condition.because(refusal.description());
    }

    Element toElement() {
        String name = condition.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return new Element("error", Namespaces.CLIENT)
                .set("type", condition.type)
                .add(new Element(name, Namespaces.STANZA_ERRORS))
                .add(new Element("text", Namespaces.STANZA_ERRORS).addText(String.valueOf(getMessage())))
                .add(detail);
    }
}
