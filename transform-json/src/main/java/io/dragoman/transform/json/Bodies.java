package io.dragoman.transform.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.settings.Settings;
import io.dragoman.api.transform.UnfitMessageException;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Reads bodies as strict JSON in UTF-8, in one pass and within limits, since the whole broker waits meanwhile. */
final class Bodies {
    private static final long DEFAULT_MAX_BYTES = 256 << 10;
    private static final long LARGEST_MAX_BYTES = 16 << 20;
    private static final int MAX_DEPTH = 64;
    private static final int MAX_NAME_BYTES = 1024;
    private static final int MAX_NUMBER_LENGTH = 100;

    private final long maxBytes;

    /** Reads one JSON value, from its first token to its last. */
    interface Reading<T> {
        T read(JsonParser json, Bytes content) throws IOException, UnfitMessageException;
    }

    /** Reads the option {@code max_size}. */
    Bodies(Settings options) {
        maxBytes = options.size("max_size", DEFAULT_MAX_BYTES);
        if (maxBytes < 1 || maxBytes > LARGEST_MAX_BYTES) {
            throw options.mistake("max_size", "it is from 1 byte to 16MB, since all clients wait while a body is read");
        }
    }

    /** Such a message has nothing to read, and must stay empty to clear the retained value where it goes. */
    static boolean clearsRetained(Message message) {
        return message.retain() && message.body().mostContentBytes() == 0;
    }

    /** The value of a string, number or boolean. Null for anything else, of which it reads nothing. */
    static @Nullable Object scalar(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case VALUE_STRING -> json.getText();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(json);
            default -> null;
        };
    }

    static JsonGenerator generator(OutputStream out) throws IOException {
        return Jackson.FACTORY.createGenerator(out);
    }

    Bytes contentOf(Body body) throws UnfitMessageException {
        // A map or list is not spelled out unless it may fit: at worst its estimate is some nine times too high.
        if (body.mostContentBytes() > 16 * maxBytes || body.content().length() > maxBytes) {
            throw new UnfitMessageException("the body has more than " + maxBytes + " bytes (max_size)");
        }
        return body.content();
    }

    <T> T read(Body body, Reading<T> reading) throws UnfitMessageException {
        Bytes content = contentOf(body);
        // The parser lets some malformed sequences through.
        if (body.kind() == Body.Kind.BYTES && !content.isUtf8()) {
            throw new UnfitMessageException("the body is not text in UTF-8");
        }
        try (JsonParser json = Jackson.FACTORY.createParser(content.array(), content.offset(), content.length())) {
            if (json.nextToken() == null) {
                throw new UnfitMessageException("the body is empty, which is not JSON");
            }
            T result = reading.read(json, content);
            if (json.nextToken() != null) {
                throw new UnfitMessageException("the body goes on after its JSON" + at(json.currentTokenLocation()));
            }
            return result;
        } catch (StreamConstraintsException tooMuch) {
            throw new UnfitMessageException("the JSON nests more than " + MAX_DEPTH + " deep, or has a name of over "
                    + MAX_NAME_BYTES + " bytes, a number of over " + MAX_NUMBER_LENGTH + " digits or too many names");
        } catch (IOException malformed) {
            // The parser's own words quote the body, which does not belong in a log.
            JsonLocation place = malformed instanceof JsonProcessingException known ? known.getLocation() : null;
            throw new UnfitMessageException("the body is not JSON" + at(place));
        }
    }

    /** Skips an object, array, number or literal, and returns its text as it was written. */
    static Bytes skipVerbatim(JsonParser json, Bytes content) throws IOException {
        int start = (int) json.currentTokenLocation().getByteOffset();
        if (json.currentToken().isScalarValue()) {
            return content.slice(start, json.getTextLength());
        }
        json.skipChildren();
        return content.slice(start, (int) json.currentTokenLocation().getByteOffset() + 1 - start);
    }

    private static Object number(JsonParser json) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT
                && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return json.getNumberValue();
        }
        double value = json.getDoubleValue();
        return Double.isFinite(value) ? value : json.getText();
    }

    private static String at(@Nullable JsonLocation place) {
        return place == null || place.getByteOffset() < 0 ? "" : ", near byte " + place.getByteOffset();
    }

    /** The library loads with the first message, and so costs a start nothing. */
    private static final class Jackson {
        static final JsonFactory FACTORY = JsonFactory.builder()
                // Buffers in a thread-local would keep this plugin's classes for as long as the kernel's thread lives.
                .recyclerPool(JsonRecyclerPools.newBoundedPool(2))
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxNameLength(MAX_NAME_BYTES)
                        .maxNumberLength(MAX_NUMBER_LENGTH)
                        .build())
                .build();
    }
}
