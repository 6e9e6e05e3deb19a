package io.dragoman.server.config;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** Turns a file, however an editor saved it, into its root table. */
final class TomlFile {
    private static final Pattern CURLY_QUOTE = Pattern.compile("[\\u2018-\\u201F\\u00AB\\u00BB]");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Z}\\p{Cf}\\p{Cc}&&[^ \\t]]");
    private static final Pattern KEY = Pattern.compile("\\s*([\\w.-]+)\\s*=");
    private static final Pattern BARE_TEXT = Pattern.compile("=\\s*[^\\s\"'\\[{]");

    /** Habits from other formats, each with what to do instead. */
    private static final List<Map.Entry<Pattern, String>> SLIPS = List.of(
            slip("^\\s*```", "this line is Markdown around the settings. Delete it."),
            slip("^\\s*(//|;|/\\*|<!--)", "a comment starts with #"),
            slip("^\\s*[\\w.-]+\\s*:", "write = between a key and its value, not :"),
            slip("^[^\"'\\[{]*=\\s*[0-9]+,[0-9]", "a number has no comma. Write 10000 or 10_000, and 2.5."),
            slip("\"[A-Za-z]:\\\\[^\\\\]", "in double quotes \\ is an escape. Put a Windows path in single quotes."));

    private TomlFile() {}

    static Table read(Path file, Map<String, String> environment) {
        String text = decode(file, SmallFile.read(file, cause -> new ConfigurationException(file.toString(), cause)));
        return parse(file.toString(), text, environment);
    }

    /** Reads settings that are in no file. */
    static Table parse(String text) {
        return parse(text, Map.of());
    }

    static Table parse(String text, Map<String, String> environment) {
        return parse("the settings", text, environment);
    }

    private static Table parse(String file, String text, Map<String, String> environment) {
        TomlParseResult toml = tryParse(text);
        if (toml == null) {
            throw new ConfigurationException(
                    file + ":" + firstUnreadableLine(text), "this is not TOML that can be read");
        }
        if (toml.hasErrors()) {
            throw explain(file, text, toml.errors().get(0));
        }
        return Table.of(new Source(file, environment), "", 1, toml);
    }

    /** Null if the parser gives up, as it does while it recovers from some mistakes, and on very deep nesting. */
    static @Nullable TomlParseResult tryParse(String text) {
        try {
            return Toml.parse(text);
        } catch (RuntimeException | AssertionError | StackOverflowError gaveUp) {
            return null;
        }
    }

    private static int firstUnreadableLine(String text) {
        List<String> lines = text.lines().toList();
        int readable = 0;
        int unreadable = lines.size();
        while (unreadable - readable > 1) {
            int middle = (readable + unreadable) >>> 1;
            if (tryParse(String.join("\n", lines.subList(0, middle)) + "\n") == null) {
                unreadable = middle;
            } else {
                readable = middle;
            }
        }
        return unreadable;
    }

    private static String decode(Path file, byte[] bytes) {
        Charset charset = charsetOf(bytes);
        CharBuffer decoded = CharBuffer.allocate(bytes.length);
        boolean failed = charset.newDecoder()
                .decode(ByteBuffer.wrap(bytes), decoded, true)
                .isError();
        // A byte-order mark also starts each part of a file that was joined from several.
        String text = decoded.flip().toString().replaceAll("\r\n?", "\n").replaceAll("(?m)^\\uFEFF+", "");
        if (failed) {
            long line = 1 + text.chars().filter(character -> character == '\n').count();
            throw new ConfigurationException(
                    file + ":" + line, "this line is not valid " + charset + " text. Save the file as UTF-8.");
        }
        return text;
    }

    /** Without a byte-order mark, UTF-16 shows by the zero half of the first character, which TOML has in ASCII. */
    static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return StandardCharsets.UTF_8;
        }
        if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
            return StandardCharsets.UTF_16BE;
        }
        if (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
            return StandardCharsets.UTF_16LE;
        }
        return StandardCharsets.UTF_8;
    }

    private static Map.Entry<Pattern, String> slip(String sign, String advice) {
        return Map.entry(Pattern.compile(sign), advice);
    }

    /** The parser says what it expected; for the usual slips, the line itself tells more. */
    private static ConfigurationException explain(String file, String text, TomlParseError error) {
        int number = error.position().line();
        String line = text.lines().skip(number - 1L).findFirst().orElse("");
        Matcher key = KEY.matcher(line);
        String place = file + ":" + number + (key.lookingAt() ? ": " + key.group(1) : "");
        Matcher invisible = INVISIBLE.matcher(line);
        if (CURLY_QUOTE.matcher(line).find()) {
            return new ConfigurationException(place, "this line has curly quotes. Write straight ones: \"");
        }
        if (invisible.find()) {
            int character = invisible.group().codePointAt(0);
            return new ConfigurationException(
                    place,
                    "column %d has the invisible character U+%04X (%s). Delete it, or type a plain space."
                            .formatted(invisible.start() + 1, character, Character.getName(character)));
        }
        for (Map.Entry<Pattern, String> slip : SLIPS) {
            if (slip.getKey().matcher(line).find()) {
                return new ConfigurationException(place, slip.getValue());
            }
        }
        TomlParseResult alone = tryParse(line);
        boolean unquoted = BARE_TEXT.matcher(line).find() && alone != null && alone.hasErrors();
        return new ConfigurationException(
                place,
                error.getMessage() + (unquoted ? ". Text needs quotes, and true and false are in lower case." : ""));
    }
}
