package io.dragoman.kernel.destination;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;

/**
 * Who a client says it is. Messages from the same name count as local.
 *
 * @param user empty for an anonymous client. Each user has ids of its own, so none can take or block another's
 */
public record ClientName(String namespace, String user, String id) {
    public static ClientName read(ByteReader in) {
        return new ClientName(in.getText(), in.getText(), in.getText());
    }

    public ByteWriter write(ByteWriter out) {
        return out.putText(namespace).putText(user).putText(id);
    }

    /** Another name of the same user's, in the same namespace. */
    public ClientName withId(String other) {
        return new ClientName(namespace, user, other);
    }
}
