package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.message.Property;
import io.dragoman.api.message.Values;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.SenderSettleMode;

/**
 * A bridge between two Dragomans, at either end: one link each way, which carries all addresses. A transfer's delivery
 * annotations hold one list, which starts with what it is:
 *
 * <pre>
 * message  address, assurance, retain, whether it was sent as AMQP, whether its body is untyped, its untyped properties
 * follow   pattern, demand
 * watch    pattern
 * demand   pattern, demand
 * drop
 * </pre>
 *
 * A pattern is a list: its kind, whether it is open-ended, and its segments. Each transfer but a demand is answered. The
 * sessions' windows bound the messages, so credit never runs out, and nothing waits behind a message.
 */
final class Tunnel implements BridgeEnd {
    private static final String ANNOTATION = "x-opt-dragoman-bridge";
    private static final String TO_ACCEPTOR = "bridge-out";
    private static final String TO_DIALER = "bridge-in";
    private static final int CREDIT = 1 << 30;
    private static final Bytes NO_BODY =
            new ValueWriter(4).descriptor(Descriptor.VALUE).nothing().finish();

    private final PeerSession session;
    private final PeerReceiver receiver;
    private final BridgeEnd here;
    private final ObjLongConsumer<AddressPattern> onDemand;

    /** What the other end asks is done to the given one. */
    Tunnel(PeerSession session, BridgeEnd here, ObjLongConsumer<AddressPattern> onDemand) {
        this.session = session;
        this.here = here;
        this.onDemand = onDemand;
        receiver = new PeerReceiver(session, CREDIT, this::take);
    }

    /** The task runs once the other end is ready for messages. This one is when it has {@link #admit admitted} them. */
    void attach(boolean dialed, Runnable whenReady) {
        session.sender.attach(dialed ? TO_ACCEPTOR : TO_DIALER, true, whenReady);
        receiver.attach(dialed ? TO_DIALER : TO_ACCEPTOR, new Source(), SenderSettleMode.MIXED, refusal -> {
            if (dialed && refusal == null) {
                admit();
            }
        });
    }

    long unfinishedBytes() {
        return receiver.unfinishedBytes();
    }

    void admit() {
        receiver.grant();
    }

    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        Original original = message.original();
        List<Object> envelope = List.of(
                "message",
                message.address().toString(),
                message.assurance().name(),
                message.retain(),
                original != null && original.format().equals(Sections.FORMAT),
                message.body().isUntyped(),
                message.properties().stream()
                        .filter(Property::untyped)
                        .map(Property::name)
                        .toList());
        Payload encoded = MessageEncoder.encode(message, session.host.now());
        Bytes head = encoded.head();
        ValueReader header = new ValueReader(head);
        header.skip();
        int headerBytes = header.position() - head.offset();
        ValueWriter out = new ValueWriter(head.length() + 128).encoded(head.slice(0, headerBytes));
        annotate(out, envelope).encoded(head.slice(headerBytes, head.length() - headerBytes));
        session.sender.send(new Payload(out.finish(), encoded.tail()), outcome);
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        ask(List.of("follow", toList(source), demand), completion);
    }

    @Override
    public void watchDemand(AddressPattern pattern, Completion completion) {
        ask(List.of("watch", toList(pattern)), completion);
    }

    @Override
    public void dropUnfollowed() {
        ask(List.of("drop"), Completion.IGNORED);
    }

    void tellDemand(AddressPattern pattern, long demand) {
        session.sender.sendSettled(request(List.of("demand", toList(pattern), demand)));
    }

    private void ask(List<Object> envelope, Completion completion) {
        session.sender.send(
                request(envelope),
                outcome -> completion.done(
                        outcome.equals(Settlement.ACCEPT)
                                ? null
                                : new Refusal(Refusal.Reason.NOT_ALLOWED, outcome.reason())));
    }

    private static Payload request(List<Object> envelope) {
        return new Payload(annotate(new ValueWriter(128), envelope).finish(), NO_BODY);
    }

    private void take(Bytes payload, Consumer<Settlement> outcome) {
        Completion answer = refusal ->
                outcome.accept(refusal == null ? Settlement.ACCEPT : Settlement.reject(refusal.description()));
        List<?> envelope = envelopeOf(payload);
        switch (field(envelope, 0, String.class)) {
            case "message" -> here.pass(read(payload, envelope), outcome);
            case "follow" -> here.follow(patternIn(envelope), field(envelope, 2, Long.class), answer);
            case "watch" -> here.watchDemand(patternIn(envelope), answer);
            case "demand" -> {
                onDemand.accept(patternIn(envelope), field(envelope, 2, Long.class));
                answer.done(null);
            }
            case "drop" -> {
                here.dropUnfollowed();
                answer.done(null);
            }
            default ->
                throw new Fault(AmqpError.NOT_IMPLEMENTED, "this version does not know what a bridge asks of it");
        }
    }

    private List<?> envelopeOf(Bytes payload) {
        EncodingCheck.allValues(payload, Values.MAX_DEPTH);
        Sections sections = new Sections(payload);
        int bytes = sections.range(Descriptor.DELIVERY_ANNOTATIONS, Descriptor.DELIVERY_ANNOTATIONS)
                .length();
        ValueReader entries = sections.value(Descriptor.DELIVERY_ANNOTATIONS).map();
        if (bytes <= session.host.limits().headerBytes()
                && ANNOTATION.equals(entries.text())
                && entries.neutral() instanceof List<?> envelope) {
            return envelope;
        }
        throw Fault.invalidField(
                "a bridge's transfer needs the annotation " + ANNOTATION + ", within limits.max_header_size");
    }

    private Message read(Bytes payload, List<?> envelope) {
        Connection host = session.host;
        Address address = parsed(() -> Address.parse(field(envelope, 1, String.class)));
        Message decoded = MessageDecoder.decode(payload, address, host.now(), host.limits(), host.input()::mayExpand);
        List<?> untyped = field(envelope, 6, List.class);
        return decoded.toBuilder()
                .assurance(parsed(() -> Assurance.valueOf(field(envelope, 2, String.class))))
                .retain(field(envelope, 3, Boolean.class))
                .original(field(envelope, 4, Boolean.class) ? decoded.original() : null)
                .body(
                        field(envelope, 5, Boolean.class)
                                ? Body.untyped(decoded.body().content())
                                : decoded.body())
                .properties(decoded.properties().stream()
                        .map(each -> untyped.contains(each.name()) ? Property.untyped(each.name(), each.text()) : each)
                        .toList())
                .build();
    }

    private static ValueWriter annotate(ValueWriter out, List<Object> envelope) {
        int map = out.descriptor(Descriptor.DELIVERY_ANNOTATIONS).openMap();
        out.symbol(ANNOTATION).neutral(envelope).close(map, 2);
        return out;
    }

    private static List<Object> toList(AddressPattern pattern) {
        return List.of(pattern.kind().name(), pattern.openEnded(), pattern.segments());
    }

    private static AddressPattern patternIn(List<?> envelope) {
        List<?> pattern = field(envelope, 1, List.class);
        List<?> segments = field(pattern, 2, List.class);
        return parsed(() -> new AddressPattern(
                Address.Kind.valueOf(field(pattern, 0, String.class)),
                segments.stream().map(String::valueOf).toList(),
                field(pattern, 1, Boolean.class)));
    }

    private static <T> T field(List<?> list, int index, Class<T> type) {
        if (index >= list.size() || !type.isInstance(list.get(index))) {
            throw Fault.invalidField("field " + index + " of " + ANNOTATION + " must be a " + type.getSimpleName());
        }
        return type.cast(list.get(index));
    }

    private static <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException invalid) {
            throw Fault.invalidField(String.valueOf(invalid.getMessage()));
        }
    }
}
