package io.dragoman.xmpp;

import static io.dragoman.xmpp.StanzaError.Condition.BAD_REQUEST;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.dragoman.api.message.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An XML element, as read or to be written. Whoever builds one gives it only text that XML {@link XmlText#holds}. */
final class Element {
    /** A declaration of a prefix is one too, with the prefix {@code xmlns}. An absent prefix or namespace is empty. */
    record Attribute(String prefix, String name, String namespace, String value) {}

    /** Content that is already serialised, and declares every namespace that it uses. */
    record Markup(Bytes xml) {}

    /** Content that may be large, and so is escaped or encoded only as it is written. */
    record Data(Bytes bytes, boolean base64) {}

    private final String prefix;
    private final String name;
    private final String namespace;
    private final List<Attribute> attributes = new ArrayList<>(0);
    private final List<Object> content = new ArrayList<>(0);

    Element(String name, String namespace) {
        this("", name, namespace);
    }

    Element(String prefix, String name, String namespace) {
        this.prefix = prefix;
        this.name = name;
        this.namespace = namespace;
    }

    /** An {@code iq}, {@code message} or {@code presence}. */
    static Element stanza(String kind, @Nullable String type, @Nullable Jid from) {
        return new Element(kind, Namespaces.CLIENT).set("type", type).set("from", from);
    }

    String prefix() {
        return prefix;
    }

    String name() {
        return name;
    }

    String namespace() {
        return namespace;
    }

    List<Attribute> attributes() {
        return attributes;
    }

    /** Each part is an element, a string, {@link Markup} or {@link Data}. */
    List<Object> content() {
        return content;
    }

    boolean is(String otherName, String otherNamespace) {
        return name.equals(otherName) && namespace.equals(otherNamespace);
    }

    /** The attribute of this name that is in no namespace. */
    @Nullable
    String get(String attribute) {
        int index = indexOf(attribute);
        return index < 0 ? null : attributes.get(index).value();
    }

    String get(String attribute, String fallback) {
        return requireNonNullElse(get(attribute), fallback);
    }

    /** The attribute as a number of zero or more. Anything else is a bad request. */
    long getCount(String attribute, long fallback) {
        String text = get(attribute);
        return text == null ? fallback : count(text, attribute);
    }

    static long count(String text, String meaning) {
        if (text.isEmpty() || text.length() > 15 || !text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw BAD_REQUEST.because(meaning + " must be a whole number, not \"" + text + "\"");
        }
        return Long.parseLong(text);
    }

    /** Sets an attribute to the value's text, or with null removes it. */
    Element set(String attribute, @Nullable Object value) {
        int index = indexOf(attribute);
        if (index >= 0) {
            attributes.remove(index);
        }
        if (value != null) {
            attributes.add(new Attribute("", attribute, "", value.toString()));
        }
        return this;
    }

    /** Adds a child, if there is one, and returns this element. */
    Element add(@Nullable Element child) {
        if (child != null) {
            content.add(child);
        }
        return this;
    }

    /** Adds a child in this element's namespace, and returns the child. */
    Element addChild(String childName) {
        Element child = new Element(childName, namespace);
        content.add(child);
        return child;
    }

    Element addText(String text) {
        content.add(text);
        return this;
    }

    Element addMarkup(Bytes xml) {
        content.add(new Markup(xml));
        return this;
    }

    Element addData(Bytes bytes, boolean base64) {
        content.add(new Data(bytes, base64));
        return this;
    }

    List<Element> children() {
        List<Element> children = new ArrayList<>(content.size());
        for (Object part : content) {
            if (part instanceof Element child) {
                children.add(child);
            }
        }
        return children;
    }

    /** The first child of this name in this element's own namespace. */
    @Nullable
    Element child(String childName) {
        return child(childName, namespace);
    }

    @Nullable
    Element child(String childName, String childNamespace) {
        for (Object part : content) {
            if (part instanceof Element child && child.is(childName, childNamespace)) {
                return child;
            }
        }
        return null;
    }

    void removeChildrenIn(String childNamespace) {
        content.removeIf(part -> part instanceof Element child && child.namespace.equals(childNamespace));
    }

    /** Its own text, without that of its children. */
    String text() {
        if (content.size() == 1 && content.get(0) instanceof String text) {
            return text;
        }
        return content.stream()
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .collect(joining());
    }

    private int indexOf(String attribute) {
        for (int i = 0; i < attributes.size(); i++) {
            if (attributes.get(i).name().equals(attribute)
                    && attributes.get(i).prefix().isEmpty()) {
                return i;
            }
        }
        return -1;
    }
}
