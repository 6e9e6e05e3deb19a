package io.dragoman.kernel.codec;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import java.util.ArrayList;
import java.util.List;

/** Writes addresses, patterns and assurances, with codes that do not depend on the order of an enum. */
public final class NameCodec {
    private static final List<Assurance> ASSURANCES =
            List.of(Assurance.AT_MOST_ONCE, Assurance.AT_LEAST_ONCE, Assurance.EXACTLY_ONCE);

    private NameCodec() {}

    public static void writeAddress(ByteWriter out, Address address) {
        out.putBoolean(address.isQueue()).putText(address.name());
    }

    public static Address readAddress(ByteReader in) {
        return new Address(readKind(in), in.getText());
    }

    public static void writePattern(ByteWriter out, AddressPattern pattern) {
        out.putBoolean(pattern.kind() == Address.Kind.QUEUE)
                .putNumber(pattern.segments().size());
        pattern.segments().forEach(out::putText);
        out.putBoolean(pattern.openEnded());
    }

    public static AddressPattern readPattern(ByteReader in) {
        Address.Kind kind = readKind(in);
        List<String> segments = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            segments.add(in.getText());
        }
        return new AddressPattern(kind, segments, in.getBoolean());
    }

    public static void writeAssurance(ByteWriter out, Assurance assurance) {
        out.putByte(ASSURANCES.indexOf(assurance));
    }

    public static Assurance readAssurance(ByteReader in) {
        return ASSURANCES.get(in.getByte());
    }

    private static Address.Kind readKind(ByteReader in) {
        return in.getBoolean() ? Address.Kind.QUEUE : Address.Kind.TOPIC;
    }
}
