package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Values;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON text of one event. */
final class Event {
    enum Kind {
        DESTINATION_CREATED("destination.created"),
        DESTINATION_DELETED("destination.deleted"),
        CLIENT_CONNECTED("client.connected"),
        CLIENT_DISCONNECTED("client.disconnected"),
        EXPIRED("expired"),
        DEAD_LETTERED("dead-lettered"),
        SLOW_CONSUMER("slow-consumer"),
        DISCARDED("discarded"),
        CONSUMED("consumed");

        private final String text;

        Kind(String text) {
            this.text = text;
        }

        Address topic() {
            return Address.topic(Events.ROOT + "." + text);
        }
    }

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    Event(Kind kind, String address, long time) {
        fields.put("kind", kind.text);
        fields.put("address", address);
        fields.put("time", Instant.ofEpochMilli(time).toString());
    }

    static Event about(Kind kind, Message message, long time) {
        return new Event(kind, message.address().toString(), time)
                .with("message_id", text(message.id()))
                .with("correlation_id", text(message.correlation()));
    }

    Event with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    Message.Builder to(Address address) {
        return Message.to(address).body(Body.text(Values.json(fields))).contentType("application/json");
    }

    private static @Nullable String text(@Nullable Identifier identifier) {
        return identifier == null ? null : identifier.asText();
    }
}
