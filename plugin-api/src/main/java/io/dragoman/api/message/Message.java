package io.dragoman.api.message;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message in no protocol's form. It is immutable, shared by every consumer, and holds no class of a plugin's.
 *
 * <p>The broker may change its address, assurance and expiry. When it changes anything else it sets {@link #amended}.
 */
public final class Message {
    /** The priority of a message whose sender gave none. */
    public static final int DEFAULT_PRIORITY = 4;

    public static final int MAX_PRIORITY = 9;

    private static final int OWN_BYTES = 200;

    private final Address address;
    private final Body body;
    private final List<Property> properties;
    private final Assurance assurance;
    private final boolean retain;
    private final boolean mandatory;
    private final int priority;
    private final long expiresAt;
    private final long notBefore;
    private final long createdAt;
    private final @Nullable Identifier id;
    private final @Nullable Identifier correlation;
    private final @Nullable Address replyTo;
    private final @Nullable String contentType;
    private final @Nullable String subject;
    private final @Nullable String group;
    private final @Nullable Original original;
    private final boolean amended;
    private final int footprint;

    private Message(Builder builder) {
        address = builder.address;
        body = builder.body;
        properties = builder.properties;
        assurance = builder.assurance;
        retain = builder.retain;
        mandatory = builder.mandatory;
        priority = builder.priority;
        expiresAt = builder.expiresAt;
        notBefore = builder.notBefore;
        createdAt = builder.createdAt;
        id = builder.id;
        correlation = builder.correlation;
        replyTo = builder.replyTo;
        contentType = builder.contentType;
        subject = builder.subject;
        group = builder.group;
        original = builder.original;
        amended = builder.amended;
        footprint = measure();
    }

    /** Starts a message that is empty and not persistent. */
    public static Builder to(Address address) {
        return new Builder(address);
    }

    /** Starts a message like this one. */
    public Builder toBuilder() {
        Builder builder = new Builder(address);
        builder.body = body;
        builder.properties = properties;
        builder.assurance = assurance;
        builder.retain = retain;
        builder.mandatory = mandatory;
        builder.priority = priority;
        builder.expiresAt = expiresAt;
        builder.notBefore = notBefore;
        builder.createdAt = createdAt;
        builder.id = id;
        builder.correlation = correlation;
        builder.replyTo = replyTo;
        builder.contentType = contentType;
        builder.subject = subject;
        builder.group = group;
        builder.original = original;
        builder.amended = amended;
        return builder;
    }

    /** Where it was sent, or where a route took it. */
    public Address address() {
        return address;
    }

    /** What it carries. */
    public Body body() {
        return body;
    }

    /** Its properties, in the sender's order and with repeats. */
    public List<Property> properties() {
        return properties;
    }

    /** How hard its sender asked the broker to try. */
    public Assurance assurance() {
        return assurance;
    }

    /** Whether it becomes its topic's retained value; with an empty body it clears that value. */
    public boolean retain() {
        return retain;
    }

    /** Whether sending it is refused as not found if no queue or subscription would take it. That is not stored. */
    public boolean mandatory() {
        return mandatory;
    }

    /** From 0 to 9. A queue delivers the higher first. */
    public int priority() {
        return priority;
    }

    /** When it is no longer worth delivering, in epoch milliseconds; 0 for never. */
    public long expiresAt() {
        return expiresAt;
    }

    /** When it may first be delivered, in epoch milliseconds; 0 for at once. */
    public long notBefore() {
        return notBefore;
    }

    /** When its sender says it was made, in epoch milliseconds; 0 if it did not say. */
    public long createdAt() {
        return createdAt;
    }

    /** The id that its sender gave it. */
    public @Nullable Identifier id() {
        return id;
    }

    /** The value that ties a reply to its request. */
    public @Nullable Identifier correlation() {
        return correlation;
    }

    /** Where an answer should go. */
    public @Nullable Address replyTo() {
        return replyTo;
    }

    /** The body's MIME type. */
    public @Nullable String contentType() {
        return contentType;
    }

    /** What kind of message it is, in the application's terms. */
    public @Nullable String subject() {
        return subject;
    }

    /** Its ordering key. */
    public @Nullable String group() {
        return group;
    }

    /** Its sender's own encoding. */
    public @Nullable Original original() {
        return original;
    }

    /** Whether the broker changed its properties, group or content type, so that the original is out of date there. */
    public boolean amended() {
        return amended;
    }

    /** Whether it survives a restart. */
    public boolean persistent() {
        return assurance != Assurance.AT_MOST_ONCE;
    }

    /** The first property with this name. */
    public @Nullable Property property(String name) {
        for (int i = 0; i < properties.size(); i++) {
            if (properties.get(i).name().equals(name)) {
                return properties.get(i);
            }
        }
        return null;
    }

    /** Roughly the bytes of memory that it takes, which is what flow control counts. */
    public int footprint() {
        return footprint;
    }

    private int measure() {
        long bytes = (long) OWN_BYTES + address.name().length();
        if (original == null || body.structure() != null || !body.content().isSliceOf(original.bytes())) {
            bytes += body.footprint();
        }
        bytes += original == null ? 0 : original.bytes().length();
        bytes += id == null ? 0 : Values.footprint(id.value());
        bytes += correlation == null ? 0 : Values.footprint(correlation.value());
        bytes += replyTo == null ? 0 : replyTo.name().length();
        bytes += length(contentType) + length(subject) + length(group);
        for (int i = 0; i < properties.size(); i++) {
            bytes += Values.footprint(properties.get(i).name())
                    + Values.footprint(properties.get(i).value());
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }

    /** Collects the fields of a message. Each method sets the field that {@link Message} describes under its name. */
    public static final class Builder {
        private Address address;
        private Body body = Body.EMPTY;
        private List<Property> properties = List.of();
        private Assurance assurance = Assurance.AT_MOST_ONCE;
        private boolean retain;
        private boolean mandatory;
        private int priority = DEFAULT_PRIORITY;
        private long expiresAt;
        private long notBefore;
        private long createdAt;
        private @Nullable Identifier id;
        private @Nullable Identifier correlation;
        private @Nullable Address replyTo;
        private @Nullable String contentType;
        private @Nullable String subject;
        private @Nullable String group;
        private @Nullable Original original;
        private boolean amended;

        private Builder(Address address) {
            this.address = address;
        }

        /** Sets {@link Message#address}. */
        public Builder address(Address address) {
            this.address = address;
            return this;
        }

        /** Sets {@link Message#body}. */
        public Builder body(Body body) {
            this.body = body;
            return this;
        }

        /** Sets {@link Message#properties}. */
        public Builder properties(List<Property> properties) {
            this.properties = List.copyOf(properties);
            return this;
        }

        /** Sets {@link Message#assurance}. */
        public Builder assurance(Assurance assurance) {
            this.assurance = assurance;
            return this;
        }

        /** Sets {@link Message#retain}. */
        public Builder retain(boolean retain) {
            this.retain = retain;
            return this;
        }

        /** Sets {@link Message#mandatory}. */
        public Builder mandatory(boolean mandatory) {
            this.mandatory = mandatory;
            return this;
        }

        /** A priority out of range becomes the nearest one. */
        public Builder priority(int priority) {
            this.priority = Math.max(0, Math.min(priority, MAX_PRIORITY));
            return this;
        }

        /** Sets {@link Message#expiresAt}. */
        public Builder expiresAt(long expiresAt) {
            this.expiresAt = expiresAt;
            return this;
        }

        /** Sets {@link Message#notBefore}. */
        public Builder notBefore(long notBefore) {
            this.notBefore = notBefore;
            return this;
        }

        /** Sets {@link Message#createdAt}. */
        public Builder createdAt(long createdAt) {
            this.createdAt = createdAt;
            return this;
        }

        /** Sets {@link Message#id}. */
        public Builder id(@Nullable Identifier id) {
            this.id = id;
            return this;
        }

        /** Sets {@link Message#correlation}. */
        public Builder correlation(@Nullable Identifier correlation) {
            this.correlation = correlation;
            return this;
        }

        /** Sets {@link Message#replyTo}. */
        public Builder replyTo(@Nullable Address replyTo) {
            this.replyTo = replyTo;
            return this;
        }

        /** Sets {@link Message#contentType}. */
        public Builder contentType(@Nullable String contentType) {
            this.contentType = contentType;
            return this;
        }

        /** Sets {@link Message#subject}. */
        public Builder subject(@Nullable String subject) {
            this.subject = subject;
            return this;
        }

        /** Sets {@link Message#group}. */
        public Builder group(@Nullable String group) {
            this.group = group;
            return this;
        }

        /** Sets {@link Message#original}. */
        public Builder original(@Nullable Original original) {
            this.original = original;
            return this;
        }

        /** Sets {@link Message#amended}. */
        public Builder amended(boolean amended) {
            this.amended = amended;
            return this;
        }

        /** Sets the assurance to at least once, or to at most once. */
        public Builder persistent(boolean persistent) {
            return assurance(persistent ? Assurance.AT_LEAST_ONCE : Assurance.AT_MOST_ONCE);
        }

        /** Puts these properties last, in place of any others with their names. */
        public Builder overrideProperties(List<Property> overrides) {
            if (properties.isEmpty()) {
                return properties(overrides);
            }
            List<Property> merged = new ArrayList<>(properties);
            for (Property override : overrides) {
                merged.removeIf(property -> property.name().equals(override.name()));
            }
            merged.addAll(overrides);
            return properties(merged);
        }

        /** Throws {@link IllegalArgumentException} if a property holds what is not one of the {@link Values}. */
        public Message build() {
            return new Message(this);
        }
    }
}
