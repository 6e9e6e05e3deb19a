package io.dragoman.coap;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.californium.core.coap.MediaTypeRegistry;
import org.jspecify.annotations.Nullable;

/** Maps content types to CoAP's numbers for them, and back. A number without a known type gets one that names it. */
final class ContentFormats {
    static final int NONE = MediaTypeRegistry.UNDEFINED;

    private static final String NUMBERED_PREFIX = "application/x-coap-";
    private static final Pattern NUMBERED = Pattern.compile(NUMBERED_PREFIX + "([0-9]{1,5})");
    private static final Pattern IN_UTF8 = Pattern.compile("(?i); ?charset=\"?utf-8\"?$");

    private ContentFormats() {}

    static @Nullable String typeOf(int format) {
        if (format == NONE) {
            return null;
        }
        return MediaTypeRegistry.isKnown(format) ? MediaTypeRegistry.toString(format) : NUMBERED_PREFIX + format;
    }

    static int numberOf(String contentType) {
        Matcher numbered = NUMBERED.matcher(contentType);
        if (numbered.matches()) {
            int format = Integer.parseInt(numbered.group(1));
            return format <= MediaTypeRegistry.MAX_TYPE ? format : NONE;
        }
        return MediaTypeRegistry.parse(IN_UTF8.matcher(contentType).replaceFirst(""));
    }

    /** That of its content type, or failing that of its kind of body. */
    static int of(Message message) {
        String contentType = message.contentType();
        int format = contentType == null ? NONE : numberOf(contentType);
        Body.Kind kind = message.body().kind();
        if (format != NONE || kind == Body.Kind.BYTES) {
            return format;
        }
        return kind == Body.Kind.TEXT ? MediaTypeRegistry.TEXT_PLAIN : MediaTypeRegistry.APPLICATION_JSON;
    }
}
