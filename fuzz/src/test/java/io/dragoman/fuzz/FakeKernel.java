package io.dragoman.fuzz;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.advanced.Branch;
import io.dragoman.api.session.advanced.Listing;
import io.dragoman.api.session.advanced.Lookup;
import io.dragoman.api.session.advanced.SessionDelivery;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.api.session.advanced.Watcher;
import io.dragoman.testing.host.Fake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * One session's broker, which answers in order and only when told to. Each message that is sent goes to all of the
 * session's consumers and subscriptions, whatever its address, so that a plugin must also write whatever it has read.
 */
public final class FakeKernel {
    private static final int MAX_DELIVERIES = 32;
    private static final Refusal REFUSAL = new Refusal(Refusal.Reason.NOT_ALLOWED, "not this time");
    private static final Message WAITING = Message.to(Address.queue("q"))
            .id(Identifier.fromText("ID:1"))
            .body(Body.text("waiting"))
            .assurance(Assurance.AT_LEAST_ONCE)
            .build();

    private final Queue<Runnable> answers = new ArrayDeque<>();
    private final List<Stream> streams = new ArrayList<>();
    private final List<Subscription> subscriptions = new ArrayList<>();
    private final List<Message> sent = new ArrayList<>();
    private final int refusedRequest;
    private SessionListener listener;
    private Runnable closeConnection;
    private int requests;
    private int deliveries;

    /** It refuses the request with this number, counted from 1. */
    public FakeKernel(int refusedRequest) {
        this.refusedRequest = refusedRequest;
    }

    public void open(SessionListener opening, Runnable whenAnswered, Runnable whenEnded) {
        listener = opening;
        closeConnection = whenEnded;
        later(() -> {
            whenAnswered.run();
            if (refusal() == null) {
                opening.opened(Fake.of(Session.class, this::request), false);
            } else {
                end();
            }
        });
    }

    public boolean hasAnswer() {
        return !answers.isEmpty();
    }

    public void answerNext() {
        answers.remove().run();
    }

    /** The host has ended the session. */
    public void close() {
        listener = null;
        answers.clear();
        streams.clear();
        subscriptions.clear();
    }

    void later(Runnable answer) {
        answers.add(answer);
    }

    void end() {
        if (listener != null) {
            listener.ended(REFUSAL);
            closeConnection.run();
        }
    }

    void deleteDestination() {
        for (Stream stream : List.copyOf(streams)) {
            if (streams.remove(stream)) {
                stream.receiver.ended(new Refusal(Refusal.Reason.DELETED, "it has gone"));
            }
        }
        if (listener != null) {
            listener.deleted(WAITING.address());
        }
    }

    List<Message> sent() {
        return sent;
    }

    int deliveries() {
        return deliveries;
    }

    void publish(Message message) {
        for (Stream stream : streams) {
            stream.backlog.add(message);
            later(stream::dispatch);
        }
        later(() -> {
            if (!subscriptions.isEmpty() && deliveries < MAX_DELIVERIES) {
                listener.deliver(delivery(message, List.copyOf(subscriptions)));
            }
        });
    }

    /** Stands for the session's transactions and deliveries too. */
    private Object request(String method, Object[] arguments) {
        if (method.equals("may")) {
            return true;
        }
        Refusal refusal = refusal();
        Stream stream = null;
        Message message = null;
        for (Object argument : arguments) {
            if (argument instanceof Completion completion) {
                later(() -> completion.done(refusal));
            } else if (argument instanceof Listing<?> listing) {
                later(() -> listing.found(List.of()));
            } else if (argument instanceof Lookup<?> lookup) {
                later(() -> lookup.found(null));
            } else if (argument instanceof Watcher watcher && method.equals("watch")) {
                later(() -> watcher.created(WAITING.address()));
            } else if (argument instanceof Subscription subscription && refusal == null) {
                later(() -> subscriptions.add(subscription));
            } else if (argument instanceof Receiver receiver) {
                stream = new Stream(receiver, refusal == null);
            } else if (argument instanceof Message given && refusal == null) {
                message = given;
            }
        }
        if (message != null) {
            sent.add(message);
            publish(message);
        }
        return switch (method) {
            case "consume" -> Fake.of(Consumer.class, stream::request);
            case "begin", "branch" -> Fake.of(Branch.class, this::request);
            case "createTemporary" -> new Address((Address.Kind) arguments[0], Address.TEMPORARY + "." + requests);
            default -> null;
        };
    }

    private Refusal refusal() {
        return ++requests == refusedRequest ? REFUSAL : null;
    }

    private SessionDelivery delivery(Message message, List<Subscription> matching) {
        int number = ++deliveries;
        return Fake.of(SessionDelivery.class, (method, arguments) -> switch (method) {
            case "message" -> message;
            case "messageNumber" -> (long) number;
            case "firstTime" -> true;
            case "subscriptions" -> matching;
            case "assurance" -> message.assurance();
            case "ticket" -> message.assurance() == Assurance.AT_MOST_ONCE ? 0 : number;
            case "markReceived" -> request(method, arguments);
            default -> null;
        });
    }

    /** A consumer, which finds one message waiting. */
    private final class Stream {
        private final Queue<Message> backlog = new ArrayDeque<>(List.of(WAITING));
        private final Receiver receiver;
        private long allowed;
        private long delivered;

        Stream(Receiver receiver, boolean granted) {
            this.receiver = receiver;
            if (granted) {
                streams.add(this);
            }
        }

        Object request(String method, Object[] arguments) {
            switch (method) {
                case "allow" ->
                    later(() -> {
                        allowed = (Long) arguments[0];
                        dispatch();
                    });
                case "drain" ->
                    later(() -> {
                        dispatch();
                        allowed = delivered;
                        ((Completion) arguments[0]).done(null);
                    });
                default -> {
                    streams.remove(this);
                    later(() -> ((Completion) arguments[1]).done(null));
                }
            }
            return null;
        }

        void dispatch() {
            while (delivered < allowed && !backlog.isEmpty() && deliveries < MAX_DELIVERIES && streams.contains(this)) {
                delivered++;
                receiver.deliver(delivery(backlog.remove(), List.of()));
            }
        }
    }
}
