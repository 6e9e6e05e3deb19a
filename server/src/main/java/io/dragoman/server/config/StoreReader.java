package io.dragoman.server.config;

import io.dragoman.api.store.StoreProvider;
import io.dragoman.kernel.journal.JournalSettings;
import io.dragoman.kernel.journal.Volumes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** Reads the {@code [store]} table, and checks the policies' {@code journal} against it. */
final class StoreReader {
    private static final String JOURNAL = "journal";
    private static final String MEMORY = "memory";
    private static final String BUNDLED_PLUGIN = "jdbc";
    private static final List<String> KEYS =
            List.of("type", "sync", "segment_size", "max_size", "encryption_key", "journals", "archive");
    private static final int KEY_BYTES = 32;

    private StoreReader() {}

    static StoreSettings read(Table store, List<Table> policies, Map<String, StoreProvider> providers) {
        String type =
                store.optional("type").map(value -> type(value, providers)).orElse(JOURNAL);
        StoreSettings.Home home = home(type, store, providers);
        Set<String> journals =
                home instanceof StoreSettings.Folders folders ? folders.others().keySet() : Set.of();
        policies.forEach(policy -> policy.optional("journal").ifPresent(name -> requireOneOf(journals, name)));
        long defaultMaxBytes = type.equals(MEMORY) ? Runtime.getRuntime().maxMemory() / 4 : JournalSettings.UNLIMITED;
        return new StoreSettings(
                home,
                new JournalSettings(
                        store.optional("segment_size")
                                .map(value -> (int) value.size(64 << 10, JournalSettings.MAX_SEGMENT_BYTES))
                                .orElse(64 << 20),
                        store.optional("sync")
                                .map(value -> syncIntervalMillis(value, type))
                                .orElse(0L),
                        store.optional("max_size")
                                .map(value -> value.size(1 << 20, 1L << 60))
                                .orElse(defaultMaxBytes),
                        store.optional("encryption_key").map(StoreReader::key).orElse(null)));
    }

    private static String type(Value value, Map<String, StoreProvider> providers) {
        if (value.text().equals(BUNDLED_PLUGIN) && !providers.containsKey(BUNDLED_PLUGIN)) {
            throw value.mistake("this type needs the store-jdbc jar, and the plugins folder has no working one");
        }
        List<String> types = new ArrayList<>(List.of(JOURNAL, MEMORY));
        types.addAll(providers.keySet());
        return value.choice(types);
    }

    private static StoreSettings.Home home(String type, Table store, Map<String, StoreProvider> providers) {
        if (!type.equals(JOURNAL)) {
            for (String key : List.of("journals", "archive")) {
                if (store.optional(key).isPresent()) {
                    throw store.mistake(key, "it applies only to type = \"journal\", and the type is \"" + type + "\"");
                }
            }
        }
        StoreProvider provider = providers.get(type);
        if (provider == null || type.equals(JOURNAL) || type.equals(MEMORY)) {
            store.allowOnly(KEYS.toArray(String[]::new));
            return type.equals(MEMORY) ? new StoreSettings.Memory() : folders(store);
        }
        store.optional("password").ifPresent(Value::secret);
        return new StoreSettings.Provided(provider, PluginSettings.configure(provider, store, KEYS));
    }

    private static StoreSettings.Folders folders(Table store) {
        Map<Path, String> users = new HashMap<>();
        Map<String, Path> others = new TreeMap<>();
        store.table("journals").values().forEach((name, folder) -> {
            if (!name.matches("[A-Za-z0-9_-]{1,64}")) {
                throw folder.mistake("a journal's name is 1 to 64 letters, digits, hyphens and underscores");
            }
            if (others.size() == Volumes.MAX_OTHERS) {
                throw folder.mistake("there may be at most " + Volumes.MAX_OTHERS + " journals beside the main one");
            }
            others.put(name, ownFolder(folder, "the journal " + name, users));
        });
        return new StoreSettings.Folders(
                Collections.unmodifiableMap(others),
                store.optional("archive")
                        .map(folder -> ownFolder(folder, "the archive", users))
                        .orElse(null));
    }

    private static Path ownFolder(Value value, String user, Map<Path, String> users) {
        if (value.text().isBlank()) {
            throw value.mistake("it is empty. Name a folder.");
        }
        Path folder = value.path().toAbsolutePath().normalize();
        String other = users.putIfAbsent(folder, user);
        if (other != null) {
            throw value.mistake(folder + " is already the folder of " + other + ". Choose another.");
        }
        return folder;
    }

    private static void requireOneOf(Set<String> journals, Value name) {
        if (!name.text().isEmpty() && !journals.contains(name.text())) {
            throw name.mistake("there is no journal \"" + name.text() + "\". "
                    + (journals.isEmpty()
                            ? "Name it and its folder in [store] journals."
                            : Spelling.advice(name.text(), journals)));
        }
    }

    private static long syncIntervalMillis(Value value, String type) {
        String text = value.text().strip();
        if (text.equalsIgnoreCase("always")) {
            return 0;
        }
        if (!text.matches("\\d.*")) {
            throw value.mistake("found \"" + text + "\", but expected \"always\" or an interval such as \"1s\"");
        }
        if (!type.equals(JOURNAL)) {
            throw value.mistake("an interval applies only to type = \"journal\", and the type is \"" + type + "\"");
        }
        return value.duration(Duration.ofMillis(1), Duration.ofHours(1)).toMillis();
    }

    /** No error shows any part of the key. */
    private static SecretKey key(Value value) {
        String mend = ". Make a key with: openssl rand -base64 " + KEY_BYTES;
        byte[] key;
        try {
            key = Base64.getDecoder().decode(value.secret().strip());
        } catch (IllegalArgumentException notBase64) {
            throw value.mistake("it is not base64" + mend);
        }
        if (key.length != KEY_BYTES) {
            throw value.mistake("it has " + key.length + " bytes, and must have " + KEY_BYTES + mend);
        }
        return new SecretKeySpec(key, "AES");
    }
}
