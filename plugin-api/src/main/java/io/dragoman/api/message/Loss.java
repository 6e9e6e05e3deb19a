package io.dragoman.api.message;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A part of a message that the receivers of some {@link Dialect} are not shown.
 *
 * @param name a few words for people
 * @param affects whether a message has that part. Any thread may ask, and asking changes nothing
 */
public record Loss(String name, Predicate<Message> affects) {
    /** See {@link Message#id}. */
    public static final Loss ID = new Loss("id", message -> message.id() != null);

    /** See {@link Message#correlation}. */
    public static final Loss CORRELATION = new Loss("correlation", message -> message.correlation() != null);

    /** See {@link Message#replyTo}. */
    public static final Loss REPLY_ADDRESS = new Loss("reply address", message -> message.replyTo() != null);

    /** See {@link Message#contentType}. */
    public static final Loss CONTENT_TYPE = new Loss("content type", message -> message.contentType() != null);

    /** See {@link Message#subject}. */
    public static final Loss SUBJECT = new Loss("subject", message -> message.subject() != null);

    /** See {@link Message#group}. */
    public static final Loss GROUP = new Loss("group", message -> message.group() != null);

    /** See {@link Message#createdAt}. */
    public static final Loss CREATION_TIME = new Loss("creation time", message -> message.createdAt() != 0);

    /** See {@link Message#expiresAt}. */
    public static final Loss EXPIRY = new Loss("expiry", message -> message.expiresAt() != 0);

    /** See {@link Message#persistent}. */
    public static final Loss PERSISTENCE = new Loss("persistence", Message::persistent);

    /** See {@link Message#priority}. */
    public static final Loss PRIORITY = new Loss("priority", message -> message.priority() != Message.DEFAULT_PRIORITY);

    /** See {@link Message#properties}. */
    public static final Loss PROPERTIES =
            new Loss("properties", message -> !message.properties().isEmpty());

    /** Every value arrives as its usual text. */
    public static final Loss PROPERTY_TYPES =
            ofProperties("property types", property -> !(property.value() instanceof String));

    /** Of properties with one name, only the first arrives. */
    public static final Loss REPEATED_PROPERTIES = new Loss("repeated properties", Loss::repeatsAName);

    /** Text arrives as bytes. */
    public static final Loss TEXT_KIND =
            new Loss("text body kind", message -> message.body().kind() == Body.Kind.TEXT);

    /** A map or list arrives as JSON. */
    public static final Loss BODY_STRUCTURE =
            new Loss("body structure", message -> message.body().structure() != null);

    /** A loss that affects the messages with such a property. */
    public static Loss ofProperties(String name, Predicate<Property> affected) {
        return new Loss(name, message -> message.properties().stream().anyMatch(affected));
    }

    /** The same loss, but not for a message that is passed on as its {@link Original} of this format. */
    public Loss unlessOriginal(String format) {
        return new Loss(name, message -> {
            Original original = message.original();
            return (original == null || !original.format().equals(format)) && affects.test(message);
        });
    }

    private static boolean repeatsAName(Message message) {
        Set<String> names = new HashSet<>();
        return message.properties().stream().anyMatch(property -> !names.add(property.name()));
    }
}
