package io.dragoman.transform.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.dragoman.api.message.Message;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Adds properties from the fields of a JSON body, which it leaves as it is. It builds nothing for what it skips. */
final class Fields implements Transformer {
    private final Bodies bodies;
    private final FieldTree wanted;

    /** A tree with no fields stands for all at the top level. */
    Fields(Bodies bodies, FieldTree wanted) {
        this.bodies = bodies;
        this.wanted = wanted;
    }

    /** A payload's field must not pass for something that steers the broker or a JMS client. */
    static boolean isFreeName(String name) {
        return !name.isEmpty() && !name.startsWith("dragoman_") && !name.startsWith("JMS");
    }

    @Override
    public Message transform(Message message) throws UnfitMessageException {
        if (Bodies.clearsRetained(message)) {
            return message;
        }
        NewProperties found = bodies.read(message.body(), (json, content) -> {
            NewProperties properties = new NewProperties(message);
            if (wanted.isLeaf()) {
                readTopLevel(json, properties);
            } else {
                readValue(json, wanted, properties);
            }
            return properties;
        });
        return found.isEmpty()
                ? message
                : message.toBuilder().properties(found.all()).build();
    }

    private static void readTopLevel(JsonParser json, NewProperties found) throws IOException, UnfitMessageException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            json.skipChildren();
            return;
        }
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            if (isFreeName(key)) {
                found.add(key, Bodies.scalar(json));
            }
            json.skipChildren();
        }
    }

    private static void readValue(JsonParser json, @Nullable FieldTree node, NewProperties found)
            throws IOException, UnfitMessageException {
        String property = node == null ? null : node.property();
        if (property != null) {
            found.add(property, Bodies.scalar(json));
        }
        if (node == null || node.isLeaf()) {
            json.skipChildren();
        } else if (json.currentToken() == JsonToken.START_OBJECT) {
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                readValue(json, node.child(key), found);
            }
        } else if (json.currentToken() == JsonToken.START_ARRAY) {
            for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
                readValue(json, node.child(Integer.toString(index)), found);
            }
        }
    }
}
