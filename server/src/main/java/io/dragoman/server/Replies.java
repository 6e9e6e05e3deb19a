package io.dragoman.server;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Settlement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A local client's requests that await an answer, and the temporary queue to which all answers come. Confined to the
 * session's thread. There is one entry for each thread that waits.
 */
final class Replies implements Receiver {
    private final Map<String, Call> calls = new HashMap<>();
    private @Nullable Address queue;

    /** One request. Its reply may be read once its answer has come. */
    static final class Call {
        // Not a counter, or one responder could answer the requests that went to another.
        private final String correlation = UUID.randomUUID().toString();
        final Awaited answer = new Awaited();
        volatile @Nullable Message reply;
    }

    /** The completion hears of the send alone. */
    void send(Session session, Message request, Call call, Completion completion) {
        calls.put(call.correlation, call);
        Message addressed = request.toBuilder()
                .replyTo(queue(session))
                .correlation(new Identifier(call.correlation))
                .build();
        session.send(addressed, completion);
    }

    void forget(Call call) {
        calls.remove(call.correlation);
    }

    @Override
    public void deliver(Delivery delivery) {
        Identifier correlation = delivery.message().correlation();
        Call call = correlation == null ? null : calls.remove(correlation.asText());
        if (call != null) {
            call.reply = delivery.message();
            call.answer.done(null);
        }
        delivery.settle(Settlement.ACCEPT);
    }

    /** Fails the requests that wait. The next one makes a new queue. */
    @Override
    public void ended(Refusal why) {
        queue = null;
        List.copyOf(calls.values()).forEach(call -> call.answer.done(why));
        calls.clear();
    }

    private Address queue(Session session) {
        if (queue != null) {
            return queue;
        }
        Address made = Address.queue(Address.TEMPORARY + "." + UUID.randomUUID());
        Completion unlessRefused = refusal -> {
            if (refusal != null && made.equals(queue)) {
                session.destinations().delete(made, Completion.IGNORED);
                ended(refusal);
            }
        };
        queue = made;
        session.destinations().create(made, unlessRefused);
        session.consume(ConsumerOptions.of(AddressPattern.exactly(made)), this, unlessRefused)
                .allow(Long.MAX_VALUE);
        return made;
    }
}
