package io.dragoman.server.activemq;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads XML into {@link Element}s. It refuses a DOCTYPE, so no DTD or entity can make it read anything else. */
final class XmlFile extends DefaultHandler {
    /** Spring's {@code ${name}} and {@code ${name:default}}. */
    static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}:]*)(?::([^{}]*))?}");

    private static final int MAX_DEPTH = 100;

    private final Map<String, String> properties;
    private final Element document = new Element("", 1, Map.of());
    private final Deque<Element> open = new ArrayDeque<>();
    private @Nullable Locator locator;

    private XmlFile(Map<String, String> properties) {
        this.properties = properties;
        open.push(document);
    }

    /** The root element, with these values in place of its placeholders. */
    static Element read(byte[] xml, Map<String, String> properties) throws SAXException, IOException {
        XmlFile handler = new XmlFile(properties);
        SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
        try {
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(new ByteArrayInputStream(xml), handler);
        } catch (ParserConfigurationException impossible) {
            throw new IllegalStateException(impossible);
        }
        return handler.document.peek().get(0);
    }

    @Override
    public void setDocumentLocator(Locator source) {
        locator = source;
    }

    @Override
    public void startElement(String namespace, String name, String qualifiedName, Attributes attributes)
            throws SAXException {
        if (open.size() > MAX_DEPTH) {
            throw new SAXParseException("elements nest more than " + MAX_DEPTH + " deep", locator);
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < attributes.getLength(); i++) {
            // Like a namespace declaration, a schema's location is about the XML and sets nothing.
            if (!attributes.getURI(i).equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)) {
                values.put(attributes.getQName(i), resolve(attributes.getValue(i)));
            }
        }
        Element element = new Element(name, locator == null ? 1 : locator.getLineNumber(), values);
        open.element().add(element);
        open.push(element);
    }

    @Override
    public void endElement(String namespace, String name, String qualifiedName) {
        open.pop();
    }

    @Override
    public void characters(char[] text, int start, int length) {
        if (!new String(text, start, length).isBlank()) {
            open.element().addText();
        }
    }

    private String resolve(String text) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(properties.getOrDefault(
                        found.group(1), Objects.requireNonNullElse(found.group(2), found.group()))));
    }
}
