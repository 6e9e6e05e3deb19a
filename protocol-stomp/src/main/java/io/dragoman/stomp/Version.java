package io.dragoman.stomp;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of STOMP, oldest first. */
enum Version {
    /** Has no escapes, heart-beats or need for subscription ids, and allows spaces around a header's value. */
    V1_0("1.0"),
    /** Escapes line feeds, colons and backslashes. An ACK names a subscription and a message. */
    V1_1("1.1"),
    /** Also escapes carriage returns. An ACK repeats the message's {@code ack} header. */
    V1_2("1.2");

    static final String ALL = "1.0,1.1,1.2";

    private final String number;

    Version(String number) {
        this.number = number;
    }

    /** The highest version that an {@code accept-version} header offers; null if it offers none that exists. */
    static @Nullable Version negotiate(@Nullable String accepted) {
        if (accepted == null || accepted.isBlank()) {
            return V1_0;
        }
        List<String> offers =
                Arrays.stream(accepted.split(",", -1)).map(String::strip).toList();
        Version highest = null;
        for (Version version : values()) {
            if (offers.contains(version.number)) {
                highest = version;
            }
        }
        return highest;
    }

    String number() {
        return number;
    }
}
