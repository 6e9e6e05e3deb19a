package io.dragoman.mqtt;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** MQTT has no field for a priority or a group, so two user properties stand for them. This maps them both ways. */
final class UserProperties {
    private static final String PRIORITY = Property.PRIORITY;
    private static final String GROUP = Property.GROUP;

    private UserProperties() {}

    /** Sets the properties, priority and group. Returns whether any property became a field; of repeats the first. */
    static boolean copyInto(Message.Builder message, List<Property> published) {
        List<Property> plain = new ArrayList<>(published.size());
        for (Property property : published) {
            if (!isPriority(property) && !isGroup(property)) {
                plain.add(property);
            }
        }
        message.properties(plain).priority(priorityIn(published)).group(groupIn(published));
        return plain.size() < published.size();
    }

    /**
     * What a subscriber is shown: the publisher's own list as far as the broker has not changed it, then whatever is
     * new.
     *
     * @param published see {@link AsPublished#userProperties}
     */
    static List<Property> of(Message message, List<Property> published) {
        boolean samePriority = message.priority() == priorityIn(published);
        boolean sameGroup = Objects.equals(message.group(), groupIn(published));
        List<Property> current = message.properties();
        if (published.isEmpty() && samePriority && sameGroup) {
            return current;
        }
        List<Property> shown = new ArrayList<>();
        int next = 0;
        for (Property property : published) {
            if (next < current.size() && property.equals(current.get(next))) {
                shown.add(current.get(next++));
            } else if ((samePriority && isPriority(property)) || (sameGroup && isGroup(property))) {
                shown.add(property);
            }
        }
        shown.addAll(current.subList(next, current.size()));
        if (!samePriority) {
            replace(shown, PRIORITY, Integer.toString(message.priority()));
        }
        if (!sameGroup) {
            replace(shown, GROUP, message.group());
        }
        return shown;
    }

    private static void replace(List<Property> properties, String name, @Nullable String value) {
        properties.removeIf(property -> property.name().equals(name));
        if (value != null) {
            properties.add(Property.untyped(name, value));
        }
    }

    private static int priorityIn(List<Property> published) {
        for (int i = 0; i < published.size(); i++) {
            if (isPriority(published.get(i))) {
                return published.get(i).text().charAt(0) - '0';
            }
        }
        return Message.DEFAULT_PRIORITY;
    }

    private static @Nullable String groupIn(List<Property> published) {
        for (int i = 0; i < published.size(); i++) {
            if (isGroup(published.get(i))) {
                return published.get(i).text();
            }
        }
        return null;
    }

    /** With any value but one digit it is an ordinary property. */
    private static boolean isPriority(Property property) {
        if (!property.name().equals(PRIORITY)) {
            return false;
        }
        String text = property.text();
        return text.length() == 1 && text.charAt(0) >= '0' && text.charAt(0) <= '9';
    }

    private static boolean isGroup(Property property) {
        return property.name().equals(GROUP);
    }
}
