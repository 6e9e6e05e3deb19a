package io.dragoman.kernel.destination;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.Refused;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * What a route's transformers made of a message, held to what they may change.
 *
 * @param controls what the properties that they added ask of the broker
 */
record Transformed(Message message, Controls controls) {
    /** Throws {@link Refused} for a result that is past a limit, or has a control that is malformed. */
    static Transformed of(Message before, Message result, ClientLimits limits) {
        List<Property> had = before.properties();
        List<Property> properties = result.properties();
        boolean onlyAdds = properties.size() >= had.size()
                && properties.subList(0, had.size()).equals(had);
        List<Property> added = onlyAdds ? properties.subList(had.size(), properties.size()) : notIn(had, properties);
        if (!onlyAdds || hasBrokers(added)) {
            properties = withBrokersOf(had, properties);
        }
        if (!added.isEmpty()) {
            checkSize(properties, limits);
        }
        Body body = result.body();
        boolean sameBody = body.equals(before.body());
        if (!sameBody && body.mostContentBytes() > limits.messageBytes()) {
            ClientLimits.require(
                    body.content().length(), limits.messageBytes(), "bytes in a message", "max_message_size");
        }
        // A protocol can bring its original up to date with what a route changes, and with no more.
        boolean originalHolds = sameBody && onlyAdds && hasSameFields(before, result);
        Message message = result.toBuilder()
                .properties(properties)
                .assurance(before.assurance())
                .retain(before.retain())
                .original(originalHolds ? before.original() : null)
                .build();
        return new Transformed(message, Controls.of(added));
    }

    private static List<Property> notIn(List<Property> had, List<Property> properties) {
        Set<Property> old = new HashSet<>(had);
        return properties.stream().filter(each -> !old.contains(each)).toList();
    }

    private static boolean hasBrokers(List<Property> properties) {
        for (int i = 0; i < properties.size(); i++) {
            if (Property.isBrokers(properties.get(i).name())) {
                return true;
            }
        }
        return false;
    }

    private static List<Property> withBrokersOf(List<Property> had, List<Property> properties) {
        List<Property> mended = new ArrayList<>(properties);
        mended.removeIf(each -> Property.isBrokers(each.name()));
        had.stream().filter(each -> Property.isBrokers(each.name())).forEach(mended::add);
        return mended;
    }

    private static void checkSize(List<Property> properties, ClientLimits limits) {
        long bytes = 0;
        for (int i = 0; i < properties.size(); i++) {
            bytes += ClientLimits.bytesOf(properties.get(i));
        }
        limits.checkProperties(properties.size(), bytes);
    }

    private static boolean hasSameFields(Message one, Message other) {
        return one.priority() == other.priority()
                && one.expiresAt() == other.expiresAt()
                && one.createdAt() == other.createdAt()
                && Objects.equals(one.id(), other.id())
                && Objects.equals(one.correlation(), other.correlation())
                && Objects.equals(one.replyTo(), other.replyTo())
                && Objects.equals(one.subject(), other.subject())
                && Objects.equals(one.contentType(), other.contentType())
                && Objects.equals(one.group(), other.group());
    }
}
