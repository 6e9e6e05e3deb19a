package io.dragoman.kernel;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.journal.Progress;
import io.dragoman.kernel.upkeep.Contents;
import io.dragoman.kernel.upkeep.Dump;
import io.dragoman.kernel.upkeep.Restore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A store's contents, in memory. */
final class Copy implements Contents {
    final List<Item> items = new ArrayList<>();
    final List<Waiting> entries = new ArrayList<>();

    static Copy of(TestKernel kernel) throws IOException {
        Copy copy = new Copy();
        Dump.read(kernel.volumes(), kernel.journalSettings(), copy, Progress.IGNORED);
        return copy;
    }

    static Restore restoreInto(TestKernel kernel) throws IOException {
        return Restore.into(kernel.volumes(), kernel.journalSettings(), kernel.policies);
    }

    @Override
    public void item(long number, ItemKind kind, Bytes fields) {
        items.add(new Item(number, kind, fields));
    }

    @Override
    public void entry(StoredEntry entry, Message message) {
        entries.add(new Waiting(entry, message));
    }

    Set<ItemKind> kinds() {
        return items.stream().map(Item::kind).collect(Collectors.toSet());
    }

    void writeTo(Restore restore) {
        items.forEach(item -> restore.item(item.number, item.kind, item.fields));
        entries.forEach(waiting -> restore.entry(waiting.entry, waiting.message));
    }

    /** Fills a kernel that has not started. */
    TestKernel into(TestKernel kernel) throws IOException {
        try (Restore restore = restoreInto(kernel)) {
            writeTo(restore);
            restore.finish();
        }
        return kernel;
    }

    record Item(long number, ItemKind kind, Bytes fields) {}

    record Waiting(StoredEntry entry, Message message) {}
}
