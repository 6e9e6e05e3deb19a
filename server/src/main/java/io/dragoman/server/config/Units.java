package io.dragoman.server.config;

import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How durations, sizes and socket addresses are written, in the configuration and in the log alike. */
public final class Units {
    private static final Pattern QUANTITY = Pattern.compile("\\h*([0-9]{1,18}(?:\\.[0-9]{1,9})?)\\h*([a-z]*)\\h*");
    private static final Pattern SOCKET_ADDRESS = Pattern.compile("(\\[[^\\]]+]|[^:\\[\\]/\\s]+):([0-9]{1,5})");

    /** Largest first. The first name is the one that is printed. */
    private static final List<Unit> MILLISECONDS = List.of(
            new Unit(86_400_000, List.of("d", "day", "days")),
            new Unit(3_600_000, List.of("h", "hr", "hour", "hours")),
            new Unit(60_000, List.of("m", "min", "mins", "minute", "minutes")),
            new Unit(1000, List.of("s", "sec", "secs", "second", "seconds")),
            new Unit(1, List.of("ms", "millisecond", "milliseconds")));

    private static final List<Unit> BYTES = List.of(
            new Unit(1L << 40, List.of("TB", "TiB", "T")),
            new Unit(1 << 30, List.of("GB", "GiB", "G")),
            new Unit(1 << 20, List.of("MB", "MiB", "M")),
            new Unit(1 << 10, List.of("KB", "KiB", "K")),
            new Unit(1, List.of("B", "byte", "bytes", "")));

    private record Unit(long factor, List<String> names) {}

    private Units() {}

    /** Such as {@code 90s}. */
    public static String format(Duration duration) {
        return inLargestUnit(duration.toMillis(), MILLISECONDS);
    }

    /** Such as {@code 127.0.0.1:1883} or {@code [::1]:1883}. It never looks up a name. */
    public static String format(InetSocketAddress address) {
        return NetUtil.toSocketAddressString(NetUtil.toAddressString(address.getAddress()), address.getPort());
    }

    /** Such as {@code 64MB}. */
    public static String formatSize(long bytes) {
        return inLargestUnit(bytes, BYTES);
    }

    /** Throws {@link IllegalArgumentException} with a cause fit for the user. */
    public static Duration parseDuration(String text) {
        return Duration.ofMillis(parse(text, MILLISECONDS, "a duration such as \"250ms\", \"10s\", \"5m\" or \"7d\""));
    }

    /** In bytes. Throws {@link IllegalArgumentException} with a cause fit for the user. */
    public static long parseSize(String text) {
        return parse(text, BYTES, "a size such as \"64KB\", \"16MB\" or \"1GB\"");
    }

    static InetSocketAddress parseSocketAddress(String text) {
        InetSocketAddress written = parseHostAndPort(text);
        try {
            return new InetSocketAddress(InetAddress.getByName(written.getHostString()), written.getPort());
        } catch (UnknownHostException unknown) {
            throw new IllegalArgumentException("the host \"" + written.getHostString() + "\" has no address", unknown);
        }
    }

    /** Does not look the host up. */
    public static InetSocketAddress parseHostAndPort(String text) {
        Matcher parts = SOCKET_ADDRESS.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not a host and port such as \"127.0.0.1:1883\" or \"[::1]:1883\"");
        }
        int port = Integer.parseInt(parts.group(2));
        if (port > 65_535) {
            throw new IllegalArgumentException("there is no port " + port + ": the highest is 65535");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), port);
    }

    private static long parse(String text, List<Unit> units, String expected) {
        Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
        if (quantity.matches()) {
            for (Unit unit : units) {
                if (unit.names().stream().anyMatch(quantity.group(2)::equalsIgnoreCase)) {
                    return new BigDecimal(quantity.group(1))
                            .multiply(BigDecimal.valueOf(unit.factor()))
                            .min(BigDecimal.valueOf(Long.MAX_VALUE))
                            .longValue();
                }
            }
        }
        throw new IllegalArgumentException("\"" + text + "\" is not " + expected);
    }

    private static String inLargestUnit(long amount, List<Unit> units) {
        Unit unit = units.stream()
                .filter(candidate -> amount % candidate.factor() == 0)
                .findFirst()
                .orElseThrow();
        return amount / unit.factor() + unit.names().get(0);
    }
}
