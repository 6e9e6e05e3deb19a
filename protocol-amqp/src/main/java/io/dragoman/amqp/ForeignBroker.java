package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.advanced.Dialer;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.messaging.Released;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.TerminusDurability;
import org.apache.qpid.proton.amqp.messaging.TerminusExpiryPolicy;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;

/**
 * Another make of broker, as a bridge's far side. All is sent on one link, through its anonymous relay, and each source has
 * a link of its own: for topics, a durable subscription's. Confined to the connection's thread.
 */
final class ForeignBroker implements BridgeEnd {
    private static final int TO_FIELD = 2;

    private final PeerSession session;
    private final Dialer.Caller caller;
    private final String product;

    /** The product, from its open frame, says how it spells addresses. */
    ForeignBroker(PeerSession session, Dialer.Caller caller, String product) {
        this.session = session;
        this.caller = caller;
        this.product = product;
    }

    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        Address address = message.address();
        // RabbitMQ releases what no queue is bound to, which for a topic is no failure.
        boolean mayGoUnheard = isRabbit() && !address.isQueue();
        session.sender.send(
                readdressed(MessageEncoder.encode(message, session.host.now()), address),
                settlement -> outcome.accept(
                        mayGoUnheard && settlement.equals(Settlement.RELEASE) ? Settlement.ACCEPT : settlement));
    }

    @Override
    public void follow(AddressPattern pattern, long demand, Completion completion) {
        boolean isQueue = pattern.kind() == Address.Kind.QUEUE;
        Address exact = pattern.exactAddress();
        if (isQueue ? exact == null : isRabbit()) {
            String cause =
                    isQueue ? "its queues are read by their whole names" : "RabbitMQ is read from queues: bind one";
            completion.done(new Refusal(Refusal.Reason.UNSUPPORTED, cause));
            return;
        }
        Source source = new Source();
        source.setAddress(exact == null ? spellWildcards(pattern) : spell(exact));
        source.setCapabilities(Addresses.capability(pattern.kind(), false));
        source.setDefaultOutcome(Released.getInstance());
        if (!isQueue) {
            source.setDurable(TerminusDurability.UNSETTLED_STATE);
            source.setExpiryPolicy(TerminusExpiryPolicy.NEVER);
            source.setDistributionMode(Symbols.COPY);
            source.setFilter(
                    Map.of(Symbols.NO_LOCAL_KEY, new UnknownDescribedType(Sources.NO_LOCAL_CODE, "NoLocalFilter{}")));
        }
        PeerReceiver link = new PeerReceiver(
                session, caller.window(), (payload, outcome) -> caller.arrived(read(payload, pattern), outcome));
        link.attach(linkName(pattern), source, SenderSettleMode.UNSETTLED, refusal -> {
            if (refusal == null) {
                link.grant();
            }
            completion.done(refusal);
        });
    }

    private Message read(Bytes payload, AddressPattern pattern) {
        Connection host = session.host;
        Address exact = pattern.exactAddress();
        Message message = MessageDecoder.decode(payload, exact, host.now(), host.limits(), host.input()::mayExpand);
        // Under a wildcard only the message tells its topic, and a bare name reads as a queue's.
        Address address = new Address(pattern.kind(), message.address().name());
        if (!pattern.matches(address)) {
            throw Fault.invalidField("its \"to\" is not one of " + pattern);
        }
        return exact == null ? message.toBuilder().address(address).build() : message;
    }

    /** The relay goes by the message's own address, and by the kind that its annotations give. */
    private Payload readdressed(Payload encoded, Address address) {
        Sections sections = new Sections(new ValueWriter(encoded.length())
                .encoded(encoded.head())
                .encoded(encoded.tail())
                .finish());
        ValueWriter out = new ValueWriter(256).encoded(sections.range(Descriptor.HEADER, Descriptor.HEADER));

        int map = out.descriptor(Descriptor.MESSAGE_ANNOTATIONS).openMap();
        out.symbol(Sections.JMS_DESTINATION).neutral(Addresses.jmsType(address));
        int count = 2;
        for (ValueReader entries =
                        sections.value(Descriptor.MESSAGE_ANNOTATIONS).map();
                entries.hasNext(); ) {
            Bytes key = entries.encoded();
            Bytes value = entries.encoded();
            if (!Sections.JMS_DESTINATION.equals(new ValueReader(key).neutral())) {
                out.encoded(key).encoded(value);
                count += 2;
            }
        }
        out.close(map, count);

        int list = out.descriptor(Descriptor.PROPERTIES).openList();
        ValueReader fields = sections.value(Descriptor.PROPERTIES).list();
        int field = 0;
        for (; field <= TO_FIELD || fields.hasNext(); field++) {
            Bytes sent = fields.encoded();
            if (field == TO_FIELD) {
                out.string(spell(address));
            } else if (sent.length() == 0) {
                out.nothing();
            } else {
                out.encoded(sent);
            }
        }
        out.close(list, field);
        return new Payload(out.finish(), sections.range(Descriptor.APPLICATION_PROPERTIES, Descriptor.FOOTER));
    }

    private String spell(Address address) {
        if (!isRabbit()) {
            return address.name();
        }
        String name = URLEncoder.encode(address.name(), StandardCharsets.UTF_8).replace("+", "%20");
        return (address.isQueue() ? "/queues/" : "/exchanges/amq.topic/") + name;
    }

    private static String spellWildcards(AddressPattern pattern) {
        return pattern.openEnded() ? pattern.name().replaceFirst(">$", "#") : pattern.name();
    }

    private boolean isRabbit() {
        return product.equals("RabbitMQ");
    }

    /** It names the subscription there, so it stays the same, and has nothing that a broker could take for a wildcard. */
    private static String linkName(AddressPattern pattern) {
        return "bridge-" + UUID.nameUUIDFromBytes(pattern.toString().getBytes(StandardCharsets.UTF_8));
    }
}
