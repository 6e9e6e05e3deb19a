package io.dragoman.server.activemq;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.server.config.Units;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Turns the persistence adapter and the store's limit into {@code [store]}. */
final class Persistence {
    private final Element root;
    private final Element broker;
    private final Draft draft;

    Persistence(Element root, Element broker, Draft draft) {
        this.root = root;
        this.broker = broker;
        this.draft = draft;
    }

    void convert() {
        if (!broker.flag("persistent", true)) {
            store(broker).require("type", "memory");
            broker.all("persistenceAdapter").forEach(unused -> unused.leaveOut("the broker is not persistent"));
            broker.all("systemUsage", "systemUsage", "storeUsage")
                    .forEach(unused -> unused.leaveOut("the broker is not persistent"));
            return;
        }
        broker.one("persistenceAdapter").ifPresent(adapter -> {
            adapter.one("kahaDB")
                    .or(() -> adapter.one("kahaDBPersistenceAdapter"))
                    .ifPresent(this::kaha);
            adapter.one("mKahaDB").ifPresent(this::severalKahas);
            adapter.one("jdbcPersistenceAdapter").ifPresent(this::jdbc);
            adapter.one("memoryPersistenceAdapter")
                    .ifPresent(memory -> store(memory).require("type", "memory"));
        });
        broker.one("systemUsage", "systemUsage", "storeUsage", "storeUsage")
                .ifPresent(usage -> usage.size("limit")
                        .filter(bytes -> bytes > 0)
                        .ifPresent(bytes -> store(usage).set("max_size", Units.formatSize(bytes), usage)));
    }

    private Section store(Element origin) {
        return draft.section("[store]", origin);
    }

    private void kaha(Element kaha) {
        Section store = store(kaha).set("type", "journal", kaha);
        kaha.size("journalMaxFileLength").ifPresent(bytes -> store.set("segment_size", Units.formatSize(bytes), kaha));
        String usual = kaha.flag("enableJournalDiskSyncs", true) ? "always" : "never";
        switch (kaha.text("journalDiskSyncStrategy").orElse(usual).toLowerCase(Locale.ROOT)) {
            case "always" -> store.set("sync", "always", kaha);
            case "periodic" ->
                store.set(
                        "sync",
                        PolicyEntries.duration(
                                kaha.number("journalDiskSyncInterval").orElse(1000L)),
                        kaha);
            case "never" -> {
                store.set("sync", "1s", kaha);
                kaha.remark("it never synced, and now does every second");
            }
            default -> kaha.leaveOut("journalDiskSyncStrategy", "it is not always, periodic or never");
        }
        if (kaha.flag("archiveDataLogs", false)) {
            Path folder = kaha.parsed("directoryArchive", Path::of).orElse(Path.of("archive"));
            store.set("archive", folder.resolve("dragoman"), kaha);
        }
    }

    /** An adapter without a filter is the main journal, and it alone has its settings carried over. */
    private void severalKahas(Element several) {
        Map<String, String> journals = new HashMap<>();
        for (Element filtered : several.all("filteredPersistenceAdapters", "filteredKahaDB")) {
            List<AddressPattern> patterns = Destinations.of(filtered);
            if (patterns.isEmpty()) {
                filtered.one("persistenceAdapter", "kahaDB").ifPresent(this::kaha);
                continue;
            }
            String name = "journal-" + (journals.size() + 1);
            journals.put(name, name);
            patterns.forEach(pattern -> draft.policy(pattern, filtered).set("journal", name, filtered));
            filtered.remark("it is the folder " + name + " beside the configuration");
        }
        if (!journals.isEmpty()) {
            store(several).set("journals", journals, several);
        }
    }

    private void jdbc(Element adapter) {
        Optional<Element> source = adapter.text("dataSource").flatMap(this::bean);
        if (source.isEmpty()) {
            adapter.leaveOut("its dataSource is not a bean of this file, so the journal is used");
            return;
        }
        Element bean = source.get();
        String url = property(bean, "url", "jdbcUrl", "URL").orElseGet(() -> urlFromParts(bean));
        Section store = store(adapter).require("type", "jdbc").require("url", url);
        property(bean, "username", "user").ifPresent(user -> store.set("user", user, bean));
        property(bean, "password").ifPresent(password -> store.set("password", password, bean));
    }

    private Optional<Element> bean(String reference) {
        Optional<Element> found = root.peek().stream()
                .filter(bean -> bean.name().equals("bean") && reference.equals("#" + bean.peek("id")))
                .findFirst();
        found.ifPresent(bean -> bean.ask().unresolved("id"));
        return found;
    }

    /** PostgreSQL's own data sources take no URL. */
    private static String urlFromParts(Element bean) {
        if (!bean.peek("class").startsWith("org.postgresql.")) {
            return "";
        }
        bean.unresolved("class");
        String port = property(bean, "portNumber")
                .filter(number -> !number.equals("0"))
                .map(number -> ":" + number)
                .orElse("");
        return "jdbc:postgresql://" + property(bean, "serverName").orElse("localhost") + port + "/"
                + property(bean, "databaseName").orElse("");
    }

    private static Optional<String> property(Element bean, String... names) {
        Optional<Element> found = bean.peek().stream()
                .filter(child ->
                        child.name().equals("property") && List.of(names).contains(child.peek("name")))
                .findFirst();
        found.ifPresent(property -> property.ask().unresolved("name"));
        return found.flatMap(property -> property.text("value"));
    }
}
