package io.dragoman.interop.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** An element that the broker sent, as the JDK's strict parser reads it. Names are local names. */
public record Xml(Element element, String source) {
    private static final String STREAM =
            "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams'>%s</stream:stream>";

    public static Xml parse(CharSequence xml) {
        try {
            Element stream = DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(STREAM.formatted(xml))))
                    .getDocumentElement();
            return new Xml((Element) stream.getFirstChild(), xml.toString());
        } catch (Exception malformed) {
            throw new AssertionError("not well-formed: " + xml, malformed);
        }
    }

    public String name() {
        return element.getLocalName();
    }

    /** Null if it has no such attribute. */
    public String get(String attribute) {
        return element.hasAttribute(attribute) ? element.getAttribute(attribute) : null;
    }

    public String text() {
        return element.getTextContent();
    }

    /** Those of this name at any depth below it; {@code *} is any name. */
    public List<Xml> all(String name) {
        NodeList found = element.getElementsByTagNameNS("*", name);
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> new Xml((Element) found.item(index), source))
                .toList();
    }

    public Xml first(String name) {
        assertThat(all(name)).as("<%s> in %s", name, source).isNotEmpty();
        return all(name).get(0);
    }

    public String body() {
        return first("body").text();
    }

    /** The condition of a stream error, of a failure or of a stanza's error. */
    public String condition() {
        boolean isError = List.of("error", "failure", "failed").contains(name());
        return (isError ? this : first("error")).first("*").name();
    }

    @Override
    public String toString() {
        return source;
    }
}
