package io.dragoman.server.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/**
 * A store's contents as JSON lines, with no trace of its type, key, compression or journals. docs/export.md has the fields.
 *
 * <pre>
 * {"format":"dragoman-export","version":1}
 * {"item":1,"kind":"queue",...}            for each catalog item
 * {"entry":7,"of":1,...,"message":{...}}   for each waiting message
 * {"sha256":"..."}                         of all the bytes before this line
 * </pre>
 */
public final class ExportFormat {
    static final String NAME = "dragoman-export";
    static final int VERSION = 1;
    static final String CHECKSUM = "sha256";

    /** A line's own limit bounds its strings and names. */
    static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** How much an export holds. */
    public record Totals(long items, long entries) {
        @Override
        public String toString() {
            return "Messages: " + entries + "; queues, sessions and other items: " + items;
        }
    }

    private ExportFormat() {}

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
