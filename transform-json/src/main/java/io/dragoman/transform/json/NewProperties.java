package io.dragoman.transform.json;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.api.transform.UnfitMessageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The properties that a body adds to its message. None replaces one that the message has: an earlier route may have taken
 * that from the address, for which the access rules vouch.
 */
final class NewProperties {
    private final List<Property> all;
    private final int had;
    private final Map<String, Boolean> isFromBody = new HashMap<>();

    NewProperties(Message message) {
        all = new ArrayList<>(message.properties());
        had = all.size();
        for (int i = 0; i < had; i++) {
            isFromBody.put(all.get(i).name(), false);
        }
    }

    /** A null adds nothing. A name that the body repeats is refused, for its readers would not agree on the value. */
    void add(String name, @Nullable Object value) throws UnfitMessageException {
        Boolean known = isFromBody.putIfAbsent(name, true);
        if (known == null && value != null) {
            all.add(Property.typed(name, value));
        } else if (known != null && known) {
            throw new UnfitMessageException("the body gives " + Envelope.quote(name) + " twice");
        }
    }

    boolean isEmpty() {
        return all.size() == had;
    }

    /** The message's own, and then the new ones. */
    List<Property> all() {
        return all;
    }
}
