package io.dragoman.server.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One table of a file, whose values know their lines. A table that the file lacks is an empty one. */
final class Table {
    private final Source source;
    private final String name;
    private final int line;
    private final boolean written;
    private final Map<String, Value> values = new LinkedHashMap<>();

    private Table(Source source, String name, int line, boolean written) {
        this.written = written;
        this.source = source;
        this.name = name;
        this.line = line;
    }

    static Table absent() {
        return new Table(new Source("the built-in settings", Map.of()), "", 0, false);
    }

    /** Wraps a parsed table. The name of the file's root is empty. */
    static Table of(Source source, String name, int line, TomlTable toml) {
        Table table = new Table(source, name, line, true);
        Comparator<TomlPosition> inFileOrder =
                Comparator.comparingInt(TomlPosition::line).thenComparingInt(TomlPosition::column);
        toml.entrySet().stream()
                .sorted(Comparator.comparing(entry -> position(toml, entry.getKey()), inFileOrder))
                .forEach(entry -> {
                    String key = entry.getKey();
                    int keyLine = position(toml, key).line();
                    table.values.put(key, new Value(source, table.pathOf(key), keyLine, entry.getValue()));
                });
        return table;
    }

    /** Refuses any other key. Call it first: a misspelt key explains a missing one. */
    Table allowOnly(String... keys) {
        List<String> known = List.of(keys);
        values.forEach((key, value) -> {
            if (!known.contains(key)) {
                throw value.mistake(
                        "unknown key. " + (known.isEmpty() ? "This table has none." : Spelling.advice(key, known)));
            }
        });
        return this;
    }

    /** Every key and value, in the file's order. */
    Map<String, Value> values() {
        return Collections.unmodifiableMap(values);
    }

    Optional<Value> optional(String key) {
        return Optional.ofNullable(values.get(key));
    }

    Value required(String key) {
        return optional(key).orElseThrow(() -> mistake(key, "this key is required"));
    }

    /** An error in the table as a whole. */
    ConfigurationException mistake(String cause) {
        return source.mistake(line, name, cause);
    }

    /** An error at a key's line, or at the table's if it lacks that key. */
    ConfigurationException mistake(String key, String cause) {
        return source.mistake(optional(key).map(Value::line).orElse(line), pathOf(key), cause);
    }

    /** Whether the file has it, even if it is empty. */
    boolean isWritten() {
        return written;
    }

    /** The {@code [key]} table. */
    Table table(String key) {
        return optional(key).map(Value::table).orElseGet(() -> new Table(source, pathOf(key), 0, false));
    }

    /** The {@code [[key]]} tables. */
    List<Table> tables(String key) {
        return optional(key).map(Value::tables).orElse(List.of());
    }

    private String pathOf(String key) {
        return name.isEmpty() ? key : name + "." + key;
    }

    private static TomlPosition position(TomlTable toml, String key) {
        TomlPosition position = toml.inputPositionOf(List.of(key));
        return position == null ? TomlPosition.positionAt(1, 1) : position;
    }
}
