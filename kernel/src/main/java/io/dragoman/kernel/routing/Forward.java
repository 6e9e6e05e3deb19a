package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.selector.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One route applied to one address, with its captures filled in once for all the messages sent there. */
public final class Forward {
    private final @Nullable Route route;
    private final int number;
    private final List<Address> targets;
    private final @Nullable String group;
    private final List<Property> properties;
    private final List<Property> propertiesAndSource;
    private final boolean textual;
    private final boolean transforming;

    private Forward(@Nullable Route route, int number, Address from, List<Address> targets) {
        List<String> segments = from.segments();
        this.route = route;
        this.number = number;
        this.targets = List.copyOf(targets);
        this.group =
                route == null || route.group() == null ? null : route.group().fill(segments);
        this.textual = route != null && route.contentType() != null && Body.isTextual(route.contentType());
        this.transforming = route != null && !route.transforms().isEmpty();
        List<Property> added = new ArrayList<>();
        if (route != null) {
            route.properties().forEach((name, value) -> added.add(Property.untyped(name, value.fill(segments))));
        }
        this.properties = List.copyOf(added);
        added.add(Property.typed(Property.SOURCE, from.toString()));
        this.propertiesAndSource = List.copyOf(added);
    }

    /** Acts as a route would that only copies. */
    public static Forward copying(Address from, List<Address> targets) {
        return new Forward(null, 0, from, targets);
    }

    static Forward of(Route route, int number, Address from) {
        List<String> segments = from.segments();
        return new Forward(
                route,
                number,
                from,
                route.to().stream().map(target -> target.fill(segments)).toList());
    }

    /** Null for the copies that a virtual topic makes. */
    public @Nullable Route route() {
        return route;
    }

    public List<Address> targets() {
        return targets;
    }

    /** For operators: its number in the configuration, from 1, and its source. */
    public String name() {
        return route == null ? "virtual topics" : "route " + number + ": " + route.from();
    }

    /** Its source and targets, by which a dead letter finds it again when routes have been added or mended. */
    public String key() {
        return route == null ? name() : route.from() + " to " + route.to();
    }

    public boolean isTransforming() {
        return transforming;
    }

    public List<Transform> transforms() {
        return route == null ? List.of() : route.transforms();
    }

    /** The message with the assurance that the route gives, and no other change. */
    public Message assured(Message message) {
        return route != null && route.persistent() && !message.persistent()
                ? message.toBuilder().persistent(true).build()
                : message;
    }

    public boolean moves() {
        return route != null && route.move();
    }

    public boolean selects(Message message) {
        Selector selector = route == null ? null : route.selector();
        return selector == null || selector.matches(message);
    }

    /** The message as one of the targets gets it. It shares its body with the first. */
    public Message apply(Message message, Address target) {
        // Only the broker amends a message, and it always names the source: later steps keep the first one.
        Message.Builder routed = message.toBuilder()
                .address(target)
                .overrideProperties(message.property(Property.SOURCE) != null ? properties : propertiesAndSource)
                .amended(true);
        if (group != null) {
            routed.group(group);
        }
        if (route != null && route.persistent()) {
            routed.assurance(message.assurance().atLeast(Assurance.AT_LEAST_ONCE));
        }
        if (route != null && route.contentType() != null && message.contentType() == null) {
            routed.contentType(route.contentType());
            if (message.body().kind() == Body.Kind.BYTES) {
                Bytes content = message.body().content();
                routed.body(textual ? Body.text(content) : Body.bytes(content));
            }
        }
        return routed.build();
    }
}
