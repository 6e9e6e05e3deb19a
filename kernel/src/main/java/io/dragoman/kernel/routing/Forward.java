package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import io.dragoman.kernel.selector.Selector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One route applied to one address, with its captures filled in once for all the messages sent there. */
public final class Forward {
    private final Route route;
    private final List<Address> targets;
    private final @Nullable String group;
    private final List<Property> properties;
    private final List<Property> propertiesAndSource;
    private final boolean textual;

    Forward(Route route, Address from) {
        List<String> segments = from.segments();
        this.route = route;
        this.targets = route.to().stream().map(target -> target.fill(segments)).toList();
        this.group = route.group() == null ? null : route.group().fill(segments);
        this.textual = route.contentType() != null && Body.isTextual(route.contentType());
        List<Property> added = new ArrayList<>();
        route.properties().forEach((name, value) -> added.add(Property.untyped(name, value.fill(segments))));
        this.properties = List.copyOf(added);
        added.add(Property.typed(Property.SOURCE, from.toString()));
        this.propertiesAndSource = List.copyOf(added);
    }

    public List<Address> targets() {
        return targets;
    }

    public boolean moves() {
        return route.move();
    }

    public boolean selects(Message message) {
        Selector selector = route.selector();
        return selector == null || selector.matches(message);
    }

    /** The message as one of the targets gets it. It shares its body with the first. */
    public Message apply(Message message, Address target) {
        // Only the broker amends a message, and it always names the source: later steps keep the first one.
        Message.Builder routed = message.toBuilder()
                .address(target)
                .overrideProperties(message.amended() ? properties : propertiesAndSource)
                .amended(true);
        if (group != null) {
            routed.group(group);
        }
        if (route.persistent()) {
            routed.assurance(message.assurance().atLeast(Assurance.AT_LEAST_ONCE));
        }
        if (route.contentType() != null && message.contentType() == null) {
            routed.contentType(route.contentType());
            if (textual && message.body().kind() == Body.Kind.BYTES) {
                routed.body(Body.text(message.body().content()));
            }
        }
        return routed.build();
    }
}
