package io.dragoman.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A JSON object in the making. A value is null, a flag, a whole number, another of these, a list, a map, or else text. */
final class Json implements Answer.Fields {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    static Json of(String name, @Nullable Object value) {
        return new Json().with(name, value);
    }

    /** Spells a constant as the API does, such as {@code dead-lettered}. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Json with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** For a time, where 0 is none. */
    Json withTime(String name, long epochMillis) {
        return with(name, epochMillis == 0 ? null : epochMillis);
    }

    <T> Json withEach(String name, List<T> items, Function<T, Json> view) {
        return with(name, items.stream().map(view).toList());
    }

    @Override
    public void writeTo(JsonGenerator json) throws IOException {
        writeFields(json, fields);
    }

    private static void writeFields(JsonGenerator json, Map<?, ?> fields) throws IOException {
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            json.writeFieldName(String.valueOf(field.getKey()));
            write(json, field.getValue());
        }
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Number number) {
            json.writeNumber(number.longValue());
        } else if (value instanceof Json object) {
            write(json, object.fields);
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            writeFields(json, map);
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object item : list) {
                write(json, item);
            }
            json.writeEndArray();
        } else {
            json.writeString(value.toString());
        }
    }
}
