package io.dragoman.server.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message in an export, with all that a store keeps of it. What is null, false or zero is left out. */
final class MessageJson {
    private MessageJson() {}

    static void write(JsonGenerator json, Message message) throws IOException {
        json.writeStartObject();
        json.writeStringField("address", message.address().toString());
        json.writeStringField("assurance", ExportFormat.spelling(message.assurance()));
        ValueJson.writeUnlessZero(json, "priority", message.priority());
        ValueJson.writeUnlessZero(json, "expires_at", message.expiresAt());
        ValueJson.writeUnlessZero(json, "not_before", message.notBefore());
        ValueJson.writeUnlessZero(json, "created_at", message.createdAt());
        writeIfSet(json, "retain", message.retain());
        writeIfSet(json, "amended", message.amended());
        writeIfSet(json, "id", valueOf(message.id()));
        writeIfSet(json, "correlation", valueOf(message.correlation()));
        Address replyTo = message.replyTo();
        writeIfSet(json, "reply_to", replyTo == null ? null : replyTo.toString());
        writeIfSet(json, "content_type", message.contentType());
        writeIfSet(json, "subject", message.subject());
        writeIfSet(json, "group", message.group());
        writeProperties(json, message.properties());
        Body body = message.body();
        Object content = body.kind() == Body.Kind.TEXT ? body.content().text() : body.structure();
        json.writeFieldName("body");
        ValueJson.write(json, content == null ? body.content() : content);
        writeOriginal(json, message.original(), body);
        json.writeEndObject();
    }

    static Message read(Fields fields) {
        String replyTo = fields.optionalText("reply_to");
        Message.Builder message = Message.to(Address.parse(fields.text("address")))
                .assurance(fields.choice("assurance", Assurance.values()))
                .priority(Math.toIntExact(fields.number("priority")))
                .expiresAt(fields.number("expires_at"))
                .notBefore(fields.number("not_before"))
                .createdAt(fields.number("created_at"))
                .retain(fields.flag("retain"))
                .amended(fields.flag("amended"))
                .id(identifier(fields.any("id")))
                .correlation(identifier(fields.any("correlation")))
                .replyTo(replyTo == null ? null : Address.parse(replyTo))
                .contentType(fields.optionalText("content_type"))
                .subject(fields.optionalText("subject"))
                .group(fields.optionalText("group"))
                .properties(fields.list("properties").stream()
                        .map(Fields::of)
                        .map(each -> new Property(
                                each.text("name"), ValueJson.read(each.any("value")), each.flag("untyped")))
                        .toList());
        Body body = readBody(fields);
        if (fields.has("original")) {
            Fields original = fields.object("original");
            Bytes bytes = original.bytes("bytes");
            message.original(new Original(original.text("format"), bytes));
            body = original.has("body_at") ? within(bytes, original.number("body_at"), body) : body;
        }
        return message.body(body).build();
    }

    private static void writeProperties(JsonGenerator json, List<Property> properties) throws IOException {
        if (properties.isEmpty()) {
            return;
        }
        json.writeArrayFieldStart("properties");
        for (Property property : properties) {
            json.writeStartObject();
            json.writeStringField("name", property.name());
            json.writeFieldName("value");
            ValueJson.write(json, property.value());
            writeIfSet(json, "untyped", property.untyped());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeOriginal(JsonGenerator json, @Nullable Original original, Body body) throws IOException {
        if (original == null) {
            return;
        }
        json.writeObjectFieldStart("original");
        json.writeStringField("format", original.format());
        if (body.structure() == null && body.content().isSliceOf(original.bytes())) {
            json.writeNumberField(
                    "body_at", body.content().offset() - original.bytes().offset());
        }
        ValueJson.writeBytes(json, "bytes", original.bytes());
        json.writeEndObject();
    }

    private static void writeIfSet(JsonGenerator json, String name, @Nullable Object value) throws IOException {
        if (value != null && !value.equals(false)) {
            json.writeFieldName(name);
            ValueJson.write(json, value);
        }
    }

    private static Body readBody(Fields message) {
        if (message.any("body") instanceof Fields typed && typed.has("map")) {
            return Body.map(ValueJson.readMap(typed.object("map")));
        }
        Object content = ValueJson.read(message.any("body"));
        if (content instanceof String text) {
            return Body.text(text);
        }
        if (content instanceof Bytes bytes) {
            return Body.bytes(bytes);
        }
        if (content instanceof List<?> list) {
            return Body.list(list);
        }
        throw new IllegalArgumentException("\"body\" must be a string, bytes, a list or a map");
    }

    /** The same body as a part of the original, so that the store keeps those bytes once. */
    private static Body within(Bytes original, long offset, Body body) {
        int length = body.content().length();
        boolean fits = body.structure() == null && offset >= 0 && offset <= original.length() - length;
        Bytes part = fits ? original.slice((int) offset, length) : null;
        if (part == null || !part.equals(body.content())) {
            throw new IllegalArgumentException("the original does not hold the body at \"body_at\"");
        }
        return body.kind() == Body.Kind.TEXT ? Body.text(part) : Body.bytes(part);
    }

    private static @Nullable Object valueOf(@Nullable Identifier identifier) {
        return identifier == null ? null : identifier.value();
    }

    private static @Nullable Identifier identifier(@Nullable Object parsed) {
        Object value = ValueJson.read(parsed);
        return value == null ? null : new Identifier(value);
    }
}
