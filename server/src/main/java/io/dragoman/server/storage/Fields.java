package io.dragoman.server.storage;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.dragoman.api.message.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed JSON object. Asking for a field of the wrong type throws an {@link IllegalArgumentException} that names it. */
final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    private Fields() {}

    static Fields parse(byte[] line) throws IOException {
        try (JsonParser json = ExportFormat.JSON.createParser(line)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("it is not a JSON object");
            }
            return readObject(json);
        }
    }

    /** An element of a list, which must be an object. */
    static Fields of(@Nullable Object element) {
        if (element instanceof Fields fields) {
            return fields;
        }
        throw new IllegalArgumentException("an object is expected in place of " + element);
    }

    Set<String> names() {
        return values.keySet();
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    /** Null, or a string, boolean, long, list or object. */
    @Nullable
    Object any(String name) {
        return values.get(name);
    }

    /** 0 if it is absent. */
    long number(String name) {
        return has(name) ? require(name, Long.class, "a whole number") : 0;
    }

    /** False if it is absent. */
    boolean flag(String name) {
        return has(name) && require(name, Boolean.class, "true or false");
    }

    String text(String name) {
        return require(name, String.class, "a string");
    }

    @Nullable
    String optionalText(String name) {
        return has(name) ? text(name) : null;
    }

    Bytes bytes(String name) {
        return Bytes.wrap(Base64.getDecoder().decode(text(name)));
    }

    Fields object(String name) {
        return require(name, Fields.class, "an object");
    }

    /** Empty if it is absent. */
    List<?> list(String name) {
        return has(name) ? require(name, List.class, "a list") : List.of();
    }

    <E extends Enum<E>> E choice(String name, E[] constants) {
        for (E constant : constants) {
            if (ExportFormat.spelling(constant).equals(text(name))) {
                return constant;
            }
        }
        throw new IllegalArgumentException("\"" + name + "\" has an unknown value");
    }

    private <T> T require(String name, Class<T> type, String what) {
        Object value = values.get(name);
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("\"" + name + "\" must be " + what);
        }
        return type.cast(value);
    }

    private static Fields readObject(JsonParser json) throws IOException {
        Fields fields = new Fields();
        while (json.nextToken() != JsonToken.END_OBJECT) {
            String name = json.currentName();
            json.nextToken();
            fields.values.put(name, readValue(json));
        }
        return fields;
    }

    private static @Nullable Object readValue(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.START_ARRAY) {
            List<@Nullable Object> list = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                list.add(readValue(json));
            }
            return list;
        }
        return switch (json.currentToken()) {
            case START_OBJECT -> readObject(json);
            case VALUE_STRING -> json.getText();
            case VALUE_NUMBER_INT -> json.getLongValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NULL -> null;
            default -> throw new IllegalArgumentException("an export has no numbers with a fraction");
        };
    }
}
