package io.dragoman.admin;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** What is sent back for a request. Its headers replace the usual ones of the same names. */
record Answer(HttpResponseStatus status, String contentType, ByteBuffer body, Map<String, String> headers) {
    private static final JsonFactory JSON = new JsonFactory();

    /** Writes the fields of an object, between its braces. */
    @FunctionalInterface
    interface Fields {
        void writeTo(JsonGenerator json) throws IOException;
    }

    Answer(HttpResponseStatus status, String contentType, ByteBuffer body) {
        this(status, contentType, body, Map.of());
    }

    Answer withStatus(HttpResponseStatus other) {
        return new Answer(other, contentType, body, headers);
    }

    Answer withHeader(String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return new Answer(status, contentType, body, more);
    }

    static Answer ok(Fields fields) {
        return of(HttpResponseStatus.OK, "application/json", fields);
    }

    static Answer of(HttpResponseStatus status, String contentType, Fields fields) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(body)) {
            json.writeStartObject();
            fields.writeTo(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return new Answer(status, contentType, ByteBuffer.wrap(body.toByteArray()));
    }
}
