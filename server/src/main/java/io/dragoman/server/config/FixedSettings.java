package io.dragoman.server.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/**
 * The settings that a reload leaves as they were at the start. They are compared as they are written, so one that is added
 * to the configuration later needs no code here.
 */
public final class FixedSettings {
    /** The plugins say for themselves which of their keys wait. */
    private static final List<String> RELOADED = List.of("route", "policy", "auth", "plugin", "bridge");

    private final Path file;
    private final byte[] atStart;

    /** Remembers the file as it is now. It is parsed only if there is a reload. */
    public FixedSettings(Path file) {
        this.file = file;
        // A pipe can be read only once.
        atStart = Files.isRegularFile(file) ? read(file) : new byte[0];
    }

    /** The keys whose values in the file are no longer those of the start, in order. */
    public List<String> changed() {
        Map<String, Object> before = settingsIn(atStart);
        Map<String, Object> now = settingsIn(read(file));
        return Stream.concat(before.keySet().stream(), now.keySet().stream())
                .filter(key -> !Objects.equals(before.get(key), now.get(key)))
                .map(key -> key.replaceAll("\\[[0-9]+]", ""))
                .distinct()
                .sorted()
                .toList();
    }

    private static byte[] read(Path file) {
        return SmallFile.read(file, cause -> new ConfigurationException(file.toString(), cause));
    }

    private static Map<String, Object> settingsIn(byte[] text) {
        Map<String, Object> settings = new HashMap<>();
        TomlTable toml = TomlFile.tryParse(new String(text, TomlFile.charsetOf(text)).replaceFirst("^\uFEFF", ""));
        Stream.ofNullable(toml)
                .flatMap(root -> root.entrySet().stream())
                .filter(table -> !RELOADED.contains(table.getKey()))
                .forEach(table -> flatten(table.getKey(), table.getValue(), settings));
        settings.keySet().removeIf(key -> key.matches("(admin|cluster|listener\\[[0-9]+])\\.tls\\..*"));
        settings.remove("cluster.advertise");
        return settings;
    }

    private static void flatten(String key, Object value, Map<String, Object> into) {
        if (value instanceof TomlTable table) {
            table.entrySet().forEach(each -> flatten(key + "." + each.getKey(), each.getValue(), into));
        } else if (value instanceof TomlArray array) {
            for (int i = 0; i < array.size(); i++) {
                flatten(key + "[" + i + "]", array.get(i), into);
            }
        } else {
            into.put(key, value);
        }
    }
}
