package io.dragoman.xmpp;

import static io.dragoman.xmpp.StreamError.Condition.NOT_WELL_FORMED;
import static io.dragoman.xmpp.StreamError.Condition.POLICY_VIOLATION;
import static io.dragoman.xmpp.StreamError.Condition.RESOURCE_CONSTRAINT;
import static io.dragoman.xmpp.StreamError.Condition.UNSUPPORTED_ENCODING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.AsyncByteArrayFeeder;
import com.fasterxml.aalto.AsyncXMLInputFactory;
import com.fasterxml.aalto.AsyncXMLStreamReader;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import com.fasterxml.aalto.util.XmlChars;
import io.dragoman.api.message.Bytes;
import io.dragoman.xmpp.Element.Attribute;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * Turns a client's bytes into elements with Aalto's non-blocking parser: first the stream's opening tag, then each
 * stanza. It takes no byte beyond the element that it returns, so what follows may be a new stream, or TLS.
 *
 * <p>A parser remembers every name that it has met and keeps its largest buffer, so it is replaced between stanzas once
 * it has read a fair amount. It is never closed, which would add those names to a table that all parsers share.
 *
 * <p>Confined to the connection's thread.
 */
final class StanzaReader {
    /** Stands for the stream's closing tag. */
    static final Element END = new Element("close", Namespaces.FRAMING);

    private static final AsyncXMLInputFactory PARSERS = parsers();
    private static final byte[] ROOT_OF_FRAMES = "<frames>".getBytes(UTF_8);
    private static final Pattern OTHER_ENCODING = Pattern.compile("(?i)encoding\\s*=\\s*['\"](?!utf-8['\"])");
    private static final int BYTES_PER_PARSER = 64 << 10;
    private static final int NODES_WITHOUT_COUNTING_NAMES = 256;

    private static final int NODE_BYTES = 160;

    /** A long text is held as bytes, as the parser's characters, as a string and as a message's body. */
    private static final long PARSING_BYTES_PER_BYTE = 4;

    private final boolean framed;
    private final LongPredicate heap;
    private final MarkupScanner scanner;
    private final Deque<Element> open = new ArrayDeque<>(4);
    private final List<String> text = new ArrayList<>(1);

    private byte @Nullable [] header;
    private @Nullable AsyncXMLStreamReader<AsyncByteArrayFeeder> parser;
    private @Nullable Set<String> names;
    private long parsedBytes;
    private long stanzaBytes;
    private int nodes;

    /** {@code heap} says whether a stanza may take this many more bytes. */
    StanzaReader(boolean framed, int maxDepth, LongPredicate heap) {
        this.heap = heap;
        this.framed = framed;
        scanner = new MarkupScanner(framed, maxDepth);
        restart();
    }

    /** Expects the stream to be opened anew. */
    void restart() {
        scanner.restart();
        header = framed ? ROOT_OF_FRAMES : null;
        parser = null;
        open.clear();
        text.clear();
    }

    /** The memory of the stream's opening tag, and of as much of a stanza as has been parsed. */
    long footprint() {
        return Character.BYTES * (stanzaBytes + (header == null ? 0 : header.length)) + (long) NODE_BYTES * nodes;
    }

    void limitStanzasTo(int bytes) {
        scanner.limitUnitsTo(bytes);
    }

    /** The next element, or null if more input is needed. The buffer is borrowed. Throws {@link StreamError}. */
    @Nullable
    Element read(ByteBuf input) {
        for (int ready = scanner.scan(input); ready > 0; ready = scanner.scan(input)) {
            if (ready > BYTES_PER_PARSER && !heap.test(PARSING_BYTES_PER_BYTE * ready)) {
                throw RESOURCE_CONSTRAINT.because(
                        "the broker lacks the memory to decode this stanza (limits.max_input_memory)");
            }
            byte[] bytes = new byte[ready];
            input.readBytes(bytes);
            // The parser lets overlong forms through.
            if (!Bytes.wrap(bytes).isUtf8()) {
                throw UNSUPPORTED_ENCODING.because("the stream is not UTF-8");
            }
            if (bytes[0] == '<' && bytes[1] == '?') {
                checkDeclaration(new String(bytes, UTF_8));
                continue;
            }
            try {
                Element complete = parse(bytes);
                if (complete != null) {
                    return complete;
                }
            } catch (StreamError refused) {
                throw refused;
            } catch (XMLStreamException | RuntimeException malformed) { // The parser reports some faults unchecked.
                throw NOT_WELL_FORMED.because(String.valueOf(malformed.getMessage())
                        .lines()
                        .findFirst()
                        .orElse(""));
            }
        }
        return null;
    }

    private static void checkDeclaration(String declaration) {
        if (!declaration.endsWith("?>")) {
            throw NOT_WELL_FORMED.because("the XML declaration does not end with ?>");
        }
        if (OTHER_ENCODING.matcher(declaration).find()) {
            throw UNSUPPORTED_ENCODING.because("the stream must be UTF-8");
        }
    }

    private @Nullable Element parse(byte[] bytes) throws XMLStreamException {
        AsyncXMLStreamReader<AsyncByteArrayFeeder> events = parser == null ? newParser() : parser;
        events.getInputFeeder().feedInput(bytes, 0, bytes.length);
        parsedBytes += bytes.length;
        stanzaBytes += bytes.length;
        Element complete = null;
        for (int event = events.next(); event != AsyncXMLStreamReader.EVENT_INCOMPLETE; event = events.next()) {
            if (event == XMLStreamConstants.START_ELEMENT && header == null) {
                header = bytes;
                complete = startOf(events)
                        .set("xmlns", events.getNamespaceContext().getNamespaceURI(""));
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                endText();
                open.push(startOf(events));
            } else if (event == XMLStreamConstants.END_ELEMENT && open.isEmpty()) {
                return END;
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                complete = endElement();
            } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
                addText(events.getText());
            }
        }
        // Given a closing tag whose name is too short, the parser waits for the rest.
        if (open.size() != scanner.depth() || (open.isEmpty() && complete == null)) {
            throw NOT_WELL_FORMED.because("a closing tag does not match its opening tag");
        }
        if (complete != null) {
            stanzaBytes = 0;
            nodes = 0;
            names = null;
            parser = parsedBytes > BYTES_PER_PARSER ? null : parser;
        }
        return complete;
    }

    private AsyncXMLStreamReader<AsyncByteArrayFeeder> newParser() throws XMLStreamException {
        AsyncXMLStreamReader<AsyncByteArrayFeeder> fresh = PARSERS.createAsyncForByteArray();
        if (header != null) {
            fresh.getInputFeeder().feedInput(header, 0, header.length);
            int event;
            do {
                event = fresh.next();
            } while (event != AsyncXMLStreamReader.EVENT_INCOMPLETE);
        }
        parser = fresh;
        parsedBytes = 0;
        return fresh;
    }

    private Element startOf(XMLStreamReader tag) {
        String prefix = orEmpty(tag.getPrefix());
        if (prefix.equals(XMLConstants.XMLNS_ATTRIBUTE)) {
            throw NOT_WELL_FORMED.because("an element cannot have the prefix xmlns");
        }
        Element element = new Element(prefix, tag.getLocalName(), orEmpty(tag.getNamespaceURI()));
        countName(prefix, element.name());
        for (int i = 0; i < tag.getNamespaceCount(); i++) {
            String declared = orEmpty(tag.getNamespacePrefix(i));
            String namespace = checkedNamespace(declared, orEmpty(tag.getNamespaceURI(i)));
            if (!declared.isEmpty()) {
                addAttribute(element, new Attribute(XMLConstants.XMLNS_ATTRIBUTE, declared, "", namespace));
            }
        }
        for (int i = 0; i < tag.getAttributeCount(); i++) {
            addAttribute(
                    element,
                    new Attribute(
                            orEmpty(tag.getAttributePrefix(i)),
                            tag.getAttributeLocalName(i),
                            orEmpty(tag.getAttributeNamespace(i)),
                            checked(tag.getAttributeValue(i))));
        }
        return element;
    }

    private void addAttribute(Element element, Attribute attribute) {
        countName(attribute.prefix(), attribute.name());
        element.attributes().add(attribute);
    }

    private @Nullable Element endElement() {
        endText();
        Element ended = open.pop();
        if (open.isEmpty()) {
            return ended;
        }
        open.element().add(ended);
        return null;
    }

    // Each CDATA section is a piece of its own, and costs as much as an element.
    private void addText(String piece) {
        if (!text.isEmpty()) {
            countNode("", "");
        }
        text.add(piece);
    }

    private void endText() {
        if (!text.isEmpty()) {
            open.element().addText(checked(text.size() == 1 ? text.get(0) : String.join("", text)));
            text.clear();
        }
    }

    private void countName(String prefix, String name) {
        // The parser does not look at how a name goes on after its prefix.
        if (name.isEmpty() || name.indexOf(':') >= 0 || !XmlChars.is10NameStartChar(name.codePointAt(0))) {
            throw NOT_WELL_FORMED.because("\"" + name + "\" is not a name");
        }
        countNode(prefix, name);
    }

    private void countNode(String prefix, String name) {
        if (++nodes <= NODES_WITHOUT_COUNTING_NAMES) {
            return;
        }
        if (nodes > Limits.NODES) {
            throw POLICY_VIOLATION.because("a stanza may have at most " + Limits.NODES + " elements and attributes");
        }
        names = names == null ? new HashSet<>() : names;
        if (names.add(prefix + ":" + name) && names.size() > Limits.NAMES) {
            throw POLICY_VIOLATION.because("a stanza may use at most " + Limits.NAMES + " different names");
        }
    }

    /** Refuses what this parser takes and a receiver's might not. Expat, for one, gives up on a brace or a space. */
    private static String checkedNamespace(String prefix, String namespace) {
        if (namespace.length() > Limits.NAMESPACE_CHARACTERS) {
            throw POLICY_VIOLATION.because(
                    "a namespace may have at most " + Limits.NAMESPACE_CHARACTERS + " characters");
        }
        boolean usable = prefix.isEmpty() || !namespace.isEmpty();
        for (int i = 0; i < namespace.length(); i++) {
            usable &= namespace.charAt(i) > ' ' && namespace.charAt(i) != '}';
        }
        if (!usable) {
            throw NOT_WELL_FORMED.because("\"" + namespace + "\" is not a namespace");
        }
        return checked(namespace);
    }

    private static String checked(String value) {
        if (!XmlText.holds(value)) {
            throw NOT_WELL_FORMED.because("there is a character that XML does not allow");
        }
        return value;
    }

    private static String orEmpty(@Nullable String value) {
        return value == null ? "" : value;
    }

    private static AsyncXMLInputFactory parsers() {
        AsyncXMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        // An eager parser fails on a text that starts with a character reference.
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, true);
        return factory;
    }
}
