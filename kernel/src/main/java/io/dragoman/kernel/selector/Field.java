package io.dragoman.kernel.selector;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an identifier stands for: a header if it has a header's name, and otherwise a property. */
record Field(Type type, Function<Message, @Nullable Object> reader) implements Expression {
    static Field named(String name) {
        return switch (name) {
            case "JMSPriority" -> new Field(Type.NUMBER, Message::priority);
            case "JMSTimestamp" -> new Field(Type.NUMBER, Message::createdAt);
            case "JMSExpiration" -> new Field(Type.NUMBER, Message::expiresAt);
            case "JMSDeliveryMode" -> new Field(Type.STRING, Field::deliveryMode);
            case "JMSMessageID" -> new Field(Type.STRING, IdSpellings::ofMessageId);
            case "JMSCorrelationID" -> new Field(Type.STRING, IdSpellings::ofCorrelation);
            case "JMSType" -> new Field(Type.STRING, Message::subject);
            case "JMSXGroupID" -> new Field(Type.STRING, Message::group);
            case "contentType" -> new Field(Type.ANY, Field::contentType);
            default -> new Field(Type.ANY, message -> Operands.of(message.property(name)));
        };
    }

    private static @Nullable Object contentType(Message message) {
        Property own = message.property("contentType");
        return own == null ? message.contentType() : Operands.of(own);
    }

    private static String deliveryMode(Message message) {
        return message.persistent() ? "PERSISTENT" : "NON_PERSISTENT";
    }

    @Override
    public @Nullable Object evaluate(Message message) {
        return reader.apply(message);
    }
}
