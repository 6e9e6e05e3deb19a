package io.dragoman.api.message;

import java.util.List;

/**
 * A protocol, or some of its versions, with what its receivers cannot be shown of a {@link Message}.
 *
 * @param name for people
 */
public record Dialect(String name, List<Loss> losses) {
    /** Copies the list. */
    public Dialect {
        losses = List.copyOf(losses);
    }

    /** The names of the losses that this message suffers. Any thread may ask. */
    public List<String> lostFrom(Message message) {
        return losses.stream()
                .filter(loss -> loss.affects().test(message))
                .map(Loss::name)
                .toList();
    }
}
