package io.dragoman.testing.host;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.Lookup;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A plugin on a connection with no network and no kernel. It records the requests, and the test answers them. */
public class FakeHost extends FakeConnection {
    /** Each with its numbers, as {@code allow 2}, and each settlement, as {@code ACCEPT 1} for the first delivery. */
    public final List<String> requests = new ArrayList<>();

    /** The session's requests again, with all that they name and carry. */
    public final List<String> details = new ArrayList<>();

    public final List<Message> sent = new ArrayList<>();
    public @Nullable SessionOptions sessionOptions;
    public @Nullable SessionListener listener;
    public @Nullable ConsumerOptions consumerOptions;
    public long allowed;
    public boolean resumed;
    public boolean hasEveryRight = true;

    private final List<Completion> unanswered = new ArrayList<>();
    private @Nullable Receiver receiver;
    private int deliveries;

    public FakeHost(Protocol protocol, int maxMessageBytes) {
        this(protocol, maxMessageBytes, null);
    }

    /** The subprotocol is null if there is no WebSocket. */
    public FakeHost(Protocol protocol, int maxMessageBytes, @Nullable String subprotocol) {
        super(new EmbeddedChannel(), maxMessageBytes);
        this.subprotocol = subprotocol;
        protocol.serve(this);
    }

    /** Takes one of the unanswered requests, counted from the oldest, out of the order, as a full queue does. */
    public Completion holdBack(int index) {
        return unanswered.remove(index);
    }

    /** Answers one of the unanswered requests, counted from the oldest. */
    public FakeHost answer(int index, @Nullable Refusal refusal) {
        holdBack(index).done(refusal);
        input(new byte[0]);
        return this;
    }

    /** Gives every answer that is owed, and those that follow from them. */
    public FakeHost answerAll() {
        while (!unanswered.isEmpty() && !closed) {
            answer(0, null);
        }
        return this;
    }

    /** Delivers to the latest consumer. */
    public FakeDelivery deliverToConsumer(Message message) {
        FakeDelivery delivery = new FakeDelivery(message, ++deliveries);
        delivery.arrive(requireNonNull(receiver)::deliver, requests);
        return delivery;
    }

    /** Delivers for the session's subscriptions. */
    public FakeDelivery deliver(FakeDelivery delivery) {
        delivery.arrive(requireNonNull(listener)::deliver, requests);
        return delivery;
    }

    /** A session whose requests are recorded here. */
    public Session session() {
        return Fake.of(Session.class, this::request);
    }

    @Override
    protected void askLogin(@Nullable String name, @Nullable Bytes password, Completion answer) {
        requests.add("login " + name + " " + password);
        unanswered.add(answer);
    }

    @Override
    protected void askSession(SessionOptions options, SessionListener asking) {
        sessionOptions = options;
        listener = asking;
        unanswered.add(refusal -> {
            answered();
            if (refusal == null) {
                asking.opened(session(), resumed);
            } else {
                asking.ended(refusal);
                close();
            }
        });
    }

    /** Stands for the session, and for the consumers and transactions that it hands out. */
    private @Nullable Object request(String method, Object[] arguments) {
        StringJoiner brief = new StringJoiner(" ").add(method);
        StringJoiner whole = new StringJoiner(" ").add(method);
        for (Object argument : arguments) {
            if (argument instanceof Completion completion) {
                unanswered.add(completion);
            } else if (argument instanceof Lookup<?> lookup) {
                unanswered.add(refusal -> lookup.found(null));
            } else if (argument instanceof Listing<?> listing) {
                unanswered.add(refusal -> listing.found(List.of()));
            } else if (argument instanceof Message message) {
                sent.add(message);
                whole.add(message.address() + " " + message.body().content());
            } else {
                whole.add(String.valueOf(argument));
                if (argument instanceof Number) {
                    brief.add(argument.toString());
                }
            }
        }
        requests.add(brief.toString());
        details.add(whole.toString());
        return result(method, arguments);
    }

    private @Nullable Object result(String method, Object[] arguments) {
        return switch (method) {
            case "may" -> hasEveryRight;
            case "begin", "branch" -> Fake.of(Branch.class, this::request);
            case "createTemporary" ->
                new Address((Address.Kind) arguments[0], Address.TEMPORARY + "." + requests.size());
            case "allow" -> {
                allowed = (Long) arguments[0];
                yield null;
            }
            case "consume" -> {
                consumerOptions = (ConsumerOptions) arguments[0];
                receiver = (Receiver) arguments[1];
                yield Fake.of(Consumer.class, this::request);
            }
            default -> null;
        };
    }
}
