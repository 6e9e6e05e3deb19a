package io.dragoman.server.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.backlog.StoredEntry;
import io.dragoman.kernel.codec.ByteReader;
import io.dragoman.kernel.journal.ItemKind;
import io.dragoman.kernel.upkeep.Contents;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Writes a store's contents in the {@link ExportFormat}. One thread uses it, and it borrows the stream. */
public final class ExportWriter implements Contents {
    private final MessageDigest digest = ExportFormat.newDigest();
    private final JsonGenerator json;
    private long items;
    private long entries;

    public ExportWriter(OutputStream out) throws IOException {
        json = ExportFormat.JSON.createGenerator(
                new DigestOutputStream(new BufferedOutputStream(out, 1 << 16), digest));
        json.setRootValueSeparator(null);
        json.writeStartObject();
        json.writeStringField("format", ExportFormat.NAME);
        json.writeNumberField("version", ExportFormat.VERSION);
        endLine();
    }

    @Override
    public void item(long number, ItemKind kind, Bytes fields) throws IOException {
        json.writeStartObject();
        json.writeNumberField("item", number);
        json.writeStringField("kind", ExportFormat.spelling(kind));
        if (kind == ItemKind.QUEUE || kind == ItemKind.TOPIC) {
            json.writeStringField("name", new ByteReader(fields.toArray()).getText());
        }
        ValueJson.writeBytes(json, "fields", fields);
        endLine();
        items++;
    }

    @Override
    public void entry(StoredEntry entry, Message message) throws IOException {
        json.writeStartObject();
        json.writeNumberField("entry", entry.id());
        json.writeNumberField("of", entry.backlog());
        ValueJson.writeUnlessZero(json, "lane", entry.lane());
        ValueJson.writeUnlessZero(json, "flags", entry.flags());
        ValueJson.writeUnlessZero(json, "failures", entry.failures());
        ValueJson.writeUnlessZero(json, "expires_at", entry.expiresAt());
        ValueJson.writeUnlessZero(json, "not_before", entry.notBefore());
        ValueJson.writeUnlessZero(json, "holder", entry.holder());
        ValueJson.writeUnlessZero(json, "ticket", entry.ticket());
        ValueJson.writeUnlessZero(json, "send_order", entry.sendOrder());
        ValueJson.writeUnlessZero(json, "label", entry.label());
        ValueJson.writeUnlessZero(json, "notice", entry.notice());
        ValueJson.writeUnlessZero(json, "shared_body", entry.sharedBody());
        json.writeFieldName("message");
        MessageJson.write(json, message);
        endLine();
        entries++;
    }

    /** Writes the last line, without which the export is refused, and flushes the stream. */
    public ExportFormat.Totals finish() throws IOException {
        json.flush();
        String checksum = HexFormat.of().formatHex(digest.digest());
        json.writeStartObject();
        json.writeStringField(ExportFormat.CHECKSUM, checksum);
        endLine();
        json.flush();
        return new ExportFormat.Totals(items, entries);
    }

    private void endLine() throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
    }
}
