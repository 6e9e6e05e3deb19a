package io.dragoman.api.message;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a message carries: bytes, text, or a map or list of {@link Values}. */
public final class Body {
    /** No bytes. */
    public static final Body EMPTY = bytes(Bytes.EMPTY);

    /** How a receiver should present the body. */
    public enum Kind {
        /** As bytes. */
        BYTES,
        /** As text, which is well-formed UTF-8. */
        TEXT,
        /** As a map, or else as JSON. */
        MAP,
        /** As a list, or else as JSON. */
        LIST
    }

    private final Kind kind;
    private final @Nullable Object structure;
    private final int footprint;
    private final boolean untyped;

    // Made on first use for a structure. Bytes has only final fields, so a race merely makes it twice.
    private @Nullable Bytes bytes;

    private Body(Kind kind, Bytes bytes, boolean untyped) {
        this.untyped = untyped;
        this.kind = kind;
        this.bytes = bytes;
        this.structure = null;
        this.footprint = bytes.length();
    }

    private Body(Kind kind, Object structure) {
        this.untyped = false;
        this.kind = kind;
        this.structure = structure;
        // Its JSON is kept once it has been made.
        this.footprint = (int) Math.min(Values.footprint(structure) + Json.mostBytes(structure), Integer.MAX_VALUE / 2);
    }

    /** Opaque bytes. */
    public static Body bytes(Bytes bytes) {
        return new Body(Kind.BYTES, bytes, false);
    }

    /** Bytes whose sender gave no hint of their kind. A policy may take them for text. */
    public static Body untyped(Bytes bytes) {
        return new Body(Kind.BYTES, bytes, true);
    }

    /** Text in UTF-8. What does not decode travels as bytes. */
    public static Body text(Bytes utf8) {
        return new Body(utf8.isUtf8() ? Kind.TEXT : Kind.BYTES, utf8, false);
    }

    /** Text. */
    public static Body text(String text) {
        return new Body(Kind.TEXT, Bytes.utf8(text), false);
    }

    /** Text if the content type is textual and the bytes decode, otherwise bytes; untyped without a content type. */
    public static Body ofType(Bytes bytes, @Nullable String contentType) {
        if (contentType == null) {
            return untyped(bytes);
        }
        return isTextual(contentType) ? text(bytes) : bytes(bytes);
    }

    /** Takes over a map of {@link Values}, and throws {@link IllegalArgumentException} if it holds anything else. */
    public static Body map(Map<String, ? extends @Nullable Object> map) {
        return new Body(Kind.MAP, map);
    }

    /** Takes over a list of {@link Values}, and throws {@link IllegalArgumentException} if it holds anything else. */
    public static Body list(List<? extends @Nullable Object> list) {
        return new Body(Kind.LIST, list);
    }

    /** Whether the content type is {@code text/*}, JSON or XML. */
    public static boolean isTextual(String contentType) {
        int parameters = contentType.indexOf(';');
        String type = (parameters < 0 ? contentType : contentType.substring(0, parameters))
                .strip()
                .toLowerCase(Locale.ROOT);
        return type.startsWith("text/")
                || type.equals("application/json")
                || type.equals("application/xml")
                || type.endsWith("+json")
                || type.endsWith("+xml");
    }

    /** How a receiver should present it. */
    public Kind kind() {
        return kind;
    }

    /** Whether it was made by {@link #untyped}. That is not stored. */
    public boolean isUntyped() {
        return untyped;
    }

    /** The bytes, the UTF-8 of a text, or the JSON of a map or list. */
    public Bytes content() {
        Bytes known = bytes;
        if (known == null) {
            known = Json.of(structure);
            bytes = known;
        }
        return known;
    }

    /** At most how long its {@link #content} is, found without making that. */
    public long mostContentBytes() {
        return structure == null ? content().length() : Json.mostBytes(structure);
    }

    /** The map or list, which must not be changed; null for the other kinds. */
    public @Nullable Object structure() {
        return structure;
    }

    int footprint() {
        return footprint;
    }
}
