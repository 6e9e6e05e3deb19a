package io.dragoman.server.activemq;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.List;
import java.util.Optional;

/** Turns composite destinations into routes. Virtual topics with the usual names need none. */
final class VirtualDestinations {
    private final Draft draft;

    private VirtualDestinations(Draft draft) {
        this.draft = draft;
    }

    static void convert(Element broker, Draft draft) {
        VirtualDestinations converter = new VirtualDestinations(draft);
        for (Element all :
                broker.all("destinationInterceptors", "virtualDestinationInterceptor", "virtualDestinations")) {
            all.all("compositeQueue").forEach(composite -> converter.composite(composite, Address.Kind.QUEUE));
            all.all("compositeTopic").forEach(composite -> converter.composite(composite, Address.Kind.TOPIC));
            all.all("virtualTopic").forEach(VirtualDestinations::virtualTopic);
        }
    }

    private static void virtualTopic(Element topic) {
        String name = topic.text("name").orElse(">");
        String prefix = topic.text("prefix").orElse("Consumer.*.");
        if (!prefix.equals("Consumer.*.") || !(name.startsWith("VirtualTopic.") || name.equals(">"))) {
            topic.leaveOut("only queues named Consumer.*.VirtualTopic.NAME need no rule. " + "For each queue " + prefix
                    + name + ", add a [[route]] from its topic");
        } else if (name.equals(">")) {
            topic.remark("only the topics under VirtualTopic. are virtual now. For others, add a [[route]]");
        }
    }

    private void composite(Element composite, Address.Kind kind) {
        List<AddressPattern> sources =
                composite.parsed("name", name -> Destinations.parse(kind, name)).orElse(List.of());
        Optional<Element> forwardTo = composite.one("forwardTo");
        if (sources.isEmpty() || forwardTo.isEmpty()) {
            composite.leaveOut("it needs a name and a <forwardTo>");
            return;
        }
        boolean move = composite.flag("forwardOnly", true);
        List<AddressPattern> always = Destinations.within(forwardTo.get());
        routes(composite, sources, always, move, "");
        for (Element filtered : forwardTo.get().all("filteredDestination")) {
            Optional<String> selector = filtered.text("selector").filter(text -> !text.isBlank());
            List<AddressPattern> targets = Destinations.of(filtered);
            if (selector.isEmpty() || targets.isEmpty()) {
                filtered.leaveOut("it needs a selector, and a queue or topic");
            } else {
                routes(filtered, sources, targets, move, selector.get());
            }
        }
        if (move && always.isEmpty()) {
            composite.remark("a message that matches no selector now stays here, where it used to be dropped");
        }
    }

    /** A composite that forwards to itself keeps its messages, which is a copy. */
    private void routes(
            Element origin, List<AddressPattern> sources, List<AddressPattern> targets, boolean move, String selector) {
        for (AddressPattern source : sources) {
            List<AddressPattern> others =
                    targets.stream().filter(target -> !target.equals(source)).toList();
            if (others.isEmpty()) {
                continue;
            }
            Section route = draft.section("[[route]]", origin)
                    .require("from", source)
                    .require("to", others.size() == 1 ? others.get(0) : others)
                    .require("mode", move && !targets.contains(source) ? "move" : "copy");
            if (!selector.isEmpty()) {
                route.require("selector", selector);
            }
        }
    }
}
