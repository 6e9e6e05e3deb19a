package io.dragoman.server.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Values;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Values} in an export. Null, booleans, strings and lists are JSON's own. Any other is an object whose one
 * field names its type, such as {@code {"long":"7"}}; numbers are strings, which no reader rounds.
 */
final class ValueJson {
    private record Scalar(String name, Class<?> type, Function<String, Object> parser) {}

    private static final List<Scalar> SCALARS = List.of(
            new Scalar("byte", Byte.class, Byte::valueOf),
            new Scalar("short", Short.class, Short::valueOf),
            new Scalar("int", Integer.class, Integer::valueOf),
            new Scalar("long", Long.class, Long::valueOf),
            new Scalar("big_integer", BigInteger.class, BigInteger::new),
            new Scalar("float", Float.class, Float::valueOf),
            new Scalar("double", Double.class, Double::valueOf),
            new Scalar("uuid", UUID.class, UUID::fromString),
            new Scalar("time", Instant.class, Instant::parse));

    private ValueJson() {}

    static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null || value instanceof String || value instanceof Boolean) {
            json.writeObject(value);
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(json, element);
            }
            json.writeEndArray();
        } else {
            json.writeStartObject();
            writeTyped(json, value);
            json.writeEndObject();
        }
    }

    static @Nullable Object read(@Nullable Object parsed) {
        if (parsed == null || parsed instanceof String || parsed instanceof Boolean) {
            return parsed;
        }
        if (parsed instanceof List<?> list) {
            List<@Nullable Object> values = new ArrayList<>();
            list.forEach(element -> values.add(read(element)));
            return values;
        }
        Fields typed = Fields.of(parsed);
        if (typed.has("bytes")) {
            return typed.bytes("bytes");
        }
        if (typed.has("map")) {
            return readMap(typed.object("map"));
        }
        for (Scalar scalar : SCALARS) {
            if (typed.has(scalar.name)) {
                return scalar.parser.apply(typed.text(scalar.name));
            }
        }
        throw new IllegalArgumentException("a value has the unknown type " + typed.names());
    }

    static Map<String, @Nullable Object> readMap(Fields members) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        members.names().forEach(name -> map.put(name, read(members.any(name))));
        return map;
    }

    static void writeBytes(JsonGenerator json, String name, Bytes bytes) throws IOException {
        json.writeFieldName(name);
        json.writeBinary(bytes.array(), bytes.offset(), bytes.length());
    }

    static void writeUnlessZero(JsonGenerator json, String name, long number) throws IOException {
        if (number != 0) {
            json.writeNumberField(name, number);
        }
    }

    private static void writeTyped(JsonGenerator json, Object value) throws IOException {
        if (value instanceof Bytes bytes) {
            writeBytes(json, "bytes", bytes);
        } else if (value instanceof Map<?, ?> map) {
            json.writeObjectFieldStart("map");
            for (Map.Entry<?, ?> member : map.entrySet()) {
                json.writeFieldName(Values.text(member.getKey()));
                write(json, member.getValue());
            }
            json.writeEndObject();
        } else {
            Scalar scalar = SCALARS.stream()
                    .filter(each -> each.type.isInstance(value))
                    .findFirst()
                    .orElseThrow();
            json.writeStringField(scalar.name, value.toString());
        }
    }
}
