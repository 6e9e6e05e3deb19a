package io.dragoman.server.activemq;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/**
 * What an activemq.xml becomes.
 *
 * @param lines a valid configuration
 * @param notes in the order of the XML's lines
 */
public record Conversion(List<String> lines, List<Note> notes) {
    /**
     * Converts the first broker of a file.
     *
     * @param properties the values of placeholders
     * @param check reads a configuration as the broker would
     * @throws IllegalArgumentException with the line and the cause, if this is not ActiveMQ Classic's XML
     */
    public static Conversion of(byte[] xml, Map<String, String> properties, Consumer<String> check) {
        Element root = parse(xml, properties).ask();
        Element broker = root.name().equals("broker")
                ? root
                : root.one("broker")
                        .orElseThrow(() -> new IllegalArgumentException(
                                root.line() + ": it has no <broker>, so it is not ActiveMQ Classic's activemq.xml"));
        Draft draft = new Draft();
        boolean guarded = new Security(broker, draft).convert();
        new Connectors(broker, draft, !guarded).convert();
        PolicyEntries.convert(broker, draft);
        new Persistence(root, broker, draft).convert();
        VirtualDestinations.convert(broker, draft);
        List<String> lines = draft.validLines(check);
        return new Conversion(
                lines,
                root.notes()
                        .distinct()
                        .sorted(Comparator.comparingInt(Note::line))
                        .toList());
    }

    private static Element parse(byte[] xml, Map<String, String> properties) {
        try {
            return XmlFile.read(xml, properties);
        } catch (SAXException | IOException malformed) {
            int line = malformed instanceof SAXParseException located ? Math.max(located.getLineNumber(), 1) : 1;
            String cause = String.valueOf(malformed.getMessage());
            throw new IllegalArgumentException(
                    line + ": "
                            + (cause.contains("disallow-doctype-decl") ? "a DOCTYPE is not read. Remove it." : cause),
                    malformed);
        }
    }
}
