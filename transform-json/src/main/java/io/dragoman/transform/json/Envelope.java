package io.dragoman.transform.json;

import java.util.List;

/** The keys of an envelope, which is a JSON object that carries a whole message as the body of another. */
final class Envelope {
    static final String BODY = "body";
    static final String BODY_BASE64 = "body_base64";
    static final String CONTENT_TYPE = "content_type";
    static final String PROPERTIES = "properties";
    static final String ID = "id";
    static final String CORRELATION_ID = "correlation_id";
    static final String REPLY_TO = "reply_to";
    static final String SUBJECT = "subject";
    static final String GROUP = "group";
    static final String PRIORITY = "priority";
    static final String EXPIRES_AT = "expires_at";
    static final String TTL = "ttl";
    static final String TO = "to";

    static final List<String> KEYS = List.of(
            BODY,
            BODY_BASE64,
            CONTENT_TYPE,
            PROPERTIES,
            ID,
            CORRELATION_ID,
            REPLY_TO,
            SUBJECT,
            GROUP,
            PRIORITY,
            EXPIRES_AT,
            TTL,
            TO);

    static final String JSON = "application/json";

    private static final int MAX_QUOTED_LENGTH = 60;

    private Envelope() {}

    /** A sender's text, for the reason of a dead letter. */
    static String quote(String text) {
        return '"' + (text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text) + '"';
    }
}
