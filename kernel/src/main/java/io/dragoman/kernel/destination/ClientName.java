package io.dragoman.kernel.destination;

import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.codec.ByteWriter;

/** Who a client says it is. Messages from the same name count as local. */
public record ClientName(String namespace, String id) {
    public static ClientName read(ByteReader in) {
        return new ClientName(in.getText(), in.getText());
    }

    public ByteWriter write(ByteWriter out) {
        return out.putText(namespace).putText(id);
    }
}
