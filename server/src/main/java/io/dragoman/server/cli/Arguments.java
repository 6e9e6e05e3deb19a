package io.dragoman.server.cli;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.KernelSettings;
import io.dragoman.server.config.Units;
import java.time.Duration;
import java.util.function.Function;

/** Reads values from the command line as the configuration would, or throws a {@link CommandFailure}. */
final class Arguments {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Arguments() {}

    static Address address(String text) {
        Address address = pattern(text).exactAddress();
        if (address == null) {
            throw CommandFailure.mistake("\"" + text + "\" has a wildcard, but a message is sent to one address");
        }
        return address;
    }

    static AddressPattern pattern(String text) {
        return read("", text, AddressPattern::parse);
    }

    static Duration duration(String option, String text) {
        Duration duration = read(option + ": ", text, Units::parseDuration);
        if (duration.isZero() || duration.compareTo(LONGEST) > 0) {
            throw CommandFailure.mistake(option + " must be from 1ms to " + Units.format(LONGEST));
        }
        return duration;
    }

    static int bodySize(String text) {
        return (int) within("--size", read("--size: ", text, Units::parseSize), 0, KernelSettings.MAX_MESSAGE_BYTES);
    }

    static long within(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw CommandFailure.mistake(option + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    private static <T> T read(String place, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException invalid) {
            throw CommandFailure.mistake(place + invalid.getMessage());
        }
    }
}
