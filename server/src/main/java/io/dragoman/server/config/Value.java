package io.dragoman.server.config;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One value of a file. Each way of reading it throws a {@link ConfigurationException} that names its line and key. */
final class Value {
    /** An escaped opening, or a reference with its name, or an opening that is neither. */
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][A-Za-z0-9_]*)}|\\$\\{");

    private final Source source;
    private final String key;
    private final int line;
    private final Object content;

    Value(Source source, String key, int line, Object content) {
        this.source = source;
        this.key = key;
        this.line = line;
        this.content = content;
    }

    int line() {
        return line;
    }

    /** Its file, line and key. */
    String place() {
        return source.place(line, key);
    }

    ConfigurationException mistake(String cause) {
        return source.mistake(line, key, cause);
    }

    /** The string, with its environment variables filled in. */
    String text() {
        if (!(content instanceof String written)) {
            throw expected("text in quotes");
        }
        return VARIABLE.matcher(written).replaceAll(match -> Matcher.quoteReplacement(expand(match)));
    }

    /** The same, for what no error may quote. */
    String secret() {
        if (!(content instanceof String)) {
            throw mistake("expected text in quotes");
        }
        return text();
    }

    /** The text as a parser reads it. The message of its {@link IllegalArgumentException} becomes the cause. */
    <T> T as(Function<String, T> parser) {
        return parse(text(), parser);
    }

    /** The same, for a parser that does not quote its text. */
    <T> T secretAs(Function<String, T> parser) {
        return parse(secret(), parser);
    }

    private <T> T parse(String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException refused) {
            throw mistake(String.valueOf(refused.getMessage()));
        }
    }

    /** A file's name. A relative one starts at the configuration's folder. */
    Path path() {
        return as(name -> Path.of(source.file()).resolveSibling(name));
    }

    boolean flag() {
        if (content instanceof Boolean flag) {
            return flag;
        }
        throw expected("true or false, without quotes");
    }

    long integer(long least, long most) {
        if (content instanceof Long number && number >= least && number <= most) {
            return number;
        }
        throw expected("a whole number from " + least + " to " + most + ", without quotes");
    }

    double number(double least, double most) {
        if (content instanceof Number number && number.doubleValue() >= least && number.doubleValue() <= most) {
            return number.doubleValue();
        }
        throw expected("a number from " + plain(least) + " to " + plain(most) + ", without quotes");
    }

    boolean is(long number) {
        return content.equals(number);
    }

    /** The one of these words that was written, in whatever case. */
    String choice(Collection<String> words) {
        String written = text().strip();
        return words.stream()
                .filter(written::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> mistake("unknown value \"" + written + "\". " + Spelling.advice(written, words)));
    }

    /** A size in bytes, written with a unit or as a plain number. */
    long size(long least, long most) {
        long bytes = content instanceof Long number ? number : as(Units::parseSize);
        if (bytes < least || bytes > most) {
            throw expected("a size from " + Units.formatSize(least) + " to " + Units.formatSize(most));
        }
        return bytes;
    }

    Duration duration(Duration least, Duration most) {
        if (!(content instanceof String)) {
            throw expected("a duration with its unit, in quotes, such as \"10s\"");
        }
        Duration duration = as(Units::parseDuration);
        if (duration.compareTo(least) < 0 || duration.compareTo(most) > 0) {
            throw expected("a duration from " + Units.format(least) + " to " + Units.format(most));
        }
        return duration;
    }

    /** The items of a list, or this value alone if it is none. */
    List<Value> oneOrMore() {
        if (!(content instanceof TomlArray list)) {
            return List.of(this);
        }
        if (list.isEmpty()) {
            throw mistake("the list is empty");
        }
        return items(list);
    }

    /** The same, where the list may be empty. */
    List<Value> anyNumber() {
        return content instanceof TomlArray list ? items(list) : List.of(this);
    }

    boolean isTable() {
        return content instanceof TomlTable;
    }

    /** A table with no keys in this value's place, for one that was written in short. */
    Table emptyTable() {
        return Table.of(source, key, line, Toml.parse(""));
    }

    /** As it stands in the file, with no variable filled in. */
    String written() {
        return content instanceof TomlArray list
                ? items(list).stream().map(Value::written).toList().toString()
                : found();
    }

    /** Something that is equal for two values that are written alike, wherever they stand. */
    Object comparable() {
        if (content instanceof TomlTable table) {
            return table.toJson();
        }
        return content instanceof TomlArray list ? list.toJson() : content;
    }

    /** Text that is equal for two values that say the same, however they are laid out. It may hold secrets. */
    String meaning() {
        if (content instanceof TomlTable) {
            Map<String, String> sorted = new TreeMap<>();
            table().values().forEach((name, value) -> sorted.put(name, value.meaning()));
            return sorted.toString();
        }
        if (content instanceof TomlArray list) {
            return items(list).stream().map(Value::meaning).toList().toString();
        }
        return content instanceof String ? text().length() + ":" + text() : content.toString();
    }

    Table table() {
        if (content instanceof TomlTable table) {
            return Table.of(source, key, line, table);
        }
        throw expected("a table, written [" + key + "]");
    }

    List<Table> tables() {
        if (content instanceof TomlArray list) {
            return items(list).stream().map(Value::table).toList();
        }
        throw expected("a list of tables, each written [[" + key + "]]");
    }

    private List<Value> items(TomlArray list) {
        return IntStream.range(0, list.size())
                .mapToObj(index -> {
                    TomlPosition position = list.inputPositionOf(index);
                    return new Value(source, key, position == null ? line : position.line(), list.get(index));
                })
                .toList();
    }

    private String expand(MatchResult match) {
        if (match.group().equals("$${")) {
            return "${";
        }
        String name = match.group(1);
        if (name == null) {
            throw mistake("${ must be followed by a variable's name and }. Write $${ for the characters themselves.");
        }
        String value = source.environment().get(name);
        if (value == null) {
            throw mistake("the environment variable " + name + " is not set");
        }
        return value;
    }

    private ConfigurationException expected(String what) {
        return mistake("found " + found() + ", but expected " + what);
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private String found() {
        if (content instanceof TomlTable) {
            return "a table";
        }
        if (content instanceof TomlArray) {
            return "a list";
        }
        return content instanceof String ? "\"" + content + "\"" : content.toString();
    }
}
