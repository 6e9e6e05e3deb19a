package io.dragoman.nats;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import org.jspecify.annotations.Nullable;

/** The headers that stand for a field of a {@link Message}. Their names may be in either case. */
enum Field {
    CONTENT_TYPE("Content-Type"),
    CORRELATION("Correlation-Id"),
    GROUP(Property.GROUP),
    PRIORITY(Property.PRIORITY),
    EXPIRES("dragoman_expires"),
    BODY_KIND("dragoman_body"),
    PERSISTENT("dragoman_persistent");

    static final String TEXT = "text";
    static final String BYTES = "bytes";

    private static final Field[] ALL = values();

    private final String header;

    Field(String header) {
        this.header = header;
    }

    static @Nullable Field named(String name) {
        for (Field field : ALL) {
            if (field.header.equalsIgnoreCase(name)) {
                return field;
            }
        }
        return null;
    }

    String header() {
        return header;
    }
}
