package io.dragoman.cluster.wire;

import java.util.function.BiConsumer;
import java.util.function.Function;

/** Writes and reads the values of one type. Any thread may use it. */
public interface Codec<T> {
    void write(Encoder out, T value);

    T read(Decoder in);

    /** The codec of a type. See {@link Codecs} for those that have one. */
    @SuppressWarnings("unchecked") // It was made for this class.
    static <T> Codec<T> of(Class<T> type) {
        return (Codec<T>) Codecs.of(type);
    }

    static <T> Codec<T> of(BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
        return new Codec<>() {
            @Override
            public void write(Encoder out, T value) {
                writer.accept(out, value);
            }

            @Override
            public T read(Decoder in) {
                return reader.apply(in);
            }
        };
    }

    /** A codec for another type, whose values travel as this one's. */
    default <U> Codec<U> as(Function<U, T> toWire, Function<T, U> fromWire) {
        return of((out, value) -> write(out, toWire.apply(value)), in -> fromWire.apply(read(in)));
    }

    default byte[] encode(T value) {
        Encoder out = new Encoder();
        write(out, value);
        return out.bytes().toArray();
    }

    default T decode(byte[] bytes) {
        return read(new Decoder(bytes));
    }
}
