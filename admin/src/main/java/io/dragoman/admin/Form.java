package io.dragoman.admin;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Property;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON object in a request's body. A null counts as absent, and each complaint names its field. */
final class Form {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(8).build())
            .build();

    private final Map<?, ?> fields;

    private Form(Map<?, ?> fields) {
        this.fields = fields;
    }

    /** An empty body is an empty object. */
    static Form parse(Bytes body, String... known) {
        try (JsonParser json = JSON.createParser(body.array(), body.offset(), body.length())) {
            Object value = json.nextToken() == null ? Map.of() : read(json);
            if (!(value instanceof Map<?, ?> fields) || json.nextToken() != null) {
                throw new Problem(HttpResponseStatus.BAD_REQUEST, "The body must be one JSON object.");
            }
            for (Object name : fields.keySet()) {
                if (!List.of(known).contains(name)) {
                    throw Problem.inField(name.toString(), "is not one of the fields " + String.join(", ", known));
                }
            }
            return new Form(fields);
        } catch (IOException malformed) {
            String cause = malformed instanceof JsonProcessingException json
                    ? json.getOriginalMessage()
                    : malformed.getMessage();
            throw new Problem(HttpResponseStatus.BAD_REQUEST, "The body is not valid JSON: " + cause);
        }
    }

    Optional<String> text(String name) {
        return get(name, String.class, "a string");
    }

    <T> Optional<T> parsed(String name, Function<String, T> parser) {
        return text(name).map(text -> Problem.parsing(name, text, parser));
    }

    Address address(String name) {
        return parsed(name, Address::parse)
                .orElseThrow(() -> Problem.inField(name, "is missing. Give queue://NAME or topic://NAME"));
    }

    Optional<Boolean> flag(String name) {
        return get(name, Boolean.class, "true or false");
    }

    Optional<Long> number(String name, long least, long most) {
        String wanted = "a whole number from " + least + " to " + most;
        Optional<Long> number = get(name, Long.class, wanted);
        if (number.isPresent() && (number.get() < least || number.get() > most)) {
            throw Problem.inField(name, "must be " + wanted);
        }
        return number;
    }

    <T> Optional<List<T>> list(String name, int most, Function<String, T> parser) {
        String wanted = "a list of at most " + most + " strings";
        return get(name, List.class, wanted).map(found -> {
            List<?> items = found;
            if (items.size() > most || !items.stream().allMatch(String.class::isInstance)) {
                throw Problem.inField(name, "must be " + wanted);
            }
            return items.stream()
                    .map(item -> Problem.parsing(name, item.toString(), parser))
                    .toList();
        });
    }

    List<Property> properties(String name) {
        Map<?, ?> given = get(name, Map.class, "an object").orElse(Map.of());
        List<Property> properties = new ArrayList<>();
        given.forEach((key, value) -> {
            if (value == null || value instanceof Map || value instanceof List) {
                throw Problem.inField(name + "." + key, "must be a string, a number, true or false");
            }
            properties.add(Property.typed(key.toString(), value));
        });
        return properties;
    }

    private <T> Optional<T> get(String name, Class<T> type, String wanted) {
        Object value = fields.get(name);
        if (value != null && !type.isInstance(value)) {
            throw Problem.inField(name, "must be " + wanted);
        }
        return Optional.ofNullable(value).map(type::cast);
    }

    private static @Nullable Object read(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    json.nextToken();
                    fields.put(name, read(json));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(json));
                }
                yield items;
            }
            case VALUE_NUMBER_INT -> json.getLongValue();
            case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_STRING -> json.getText();
            default -> null;
        };
    }
}
