package io.dragoman.microbench;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.Lookup;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.testing.host.Fake;
import io.dragoman.testing.host.FakeConnection;
import io.dragoman.testing.host.FakeDelivery;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** A plugin's host that grants every request after the read that made it, and keeps nothing. */
final class EagerHost extends FakeConnection {
    int sent;

    private final Queue<Completion> unanswered = new ArrayDeque<>();
    private SessionListener listener;
    private Receiver receiver;
    private List<Subscription> subscriptions;

    /** Borrows the buffer, to write to. */
    EagerHost(Protocol protocol, ByteBuf output) {
        super(new EmbeddedChannel(), 1 << 20);
        this.output = output;
        protocol.serve(this);
    }

    /** Takes the buffer over. */
    void read(ByteBuf bytes) {
        channel.writeInbound(bytes);
        while (!unanswered.isEmpty()) {
            for (int owed = unanswered.size(); owed > 0; owed--) {
                unanswered.remove().done(null);
            }
            channel.writeInbound(Unpooled.EMPTY_BUFFER);
        }
        if (closed) {
            throw new IllegalStateException("the plugin has hung up: " + aborts);
        }
    }

    void deliver(Message message, int number) {
        FakeDelivery delivery = new FakeDelivery(message, number);
        if (receiver != null) {
            receiver.deliver(delivery);
        } else {
            delivery.subscriptions = subscriptions;
            listener.deliver(delivery);
        }
    }

    @Override
    protected void askLogin(String name, Bytes password, Completion answer) {
        unanswered.add(answer);
    }

    @Override
    protected void askSession(SessionOptions options, SessionListener opening) {
        listener = opening;
        unanswered.add(refusal -> {
            answered();
            opening.opened(Fake.of(Session.class, this::request), false);
        });
    }

    private Object request(String method, Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof Message) {
                sent++;
            } else if (argument instanceof Completion completion) {
                unanswered.add(completion);
            } else if (argument instanceof Receiver consuming) {
                receiver = consuming;
            } else if (argument instanceof Subscription subscription) {
                subscriptions = List.of(subscription);
            } else if (argument instanceof Lookup<?> lookup) {
                unanswered.add(refusal -> lookup.found(null));
            } else if (argument instanceof Listing<?> listing) {
                unanswered.add(refusal -> listing.found(List.of()));
            }
        }
        return switch (method) {
            case "may" -> true;
            case "consume" -> Fake.of(Consumer.class, this::request);
            default -> null;
        };
    }
}
