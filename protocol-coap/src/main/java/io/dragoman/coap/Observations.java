package io.dragoman.coap;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Prefetch;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Settlement;
import io.dragoman.coap.Exchanges.Exchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.jspecify.annotations.Nullable;

/**
 * What one peer observes (RFC 7641). Each observation is a consumer with credit for one message, so the rest wait in the
 * broker, where another consumer can have them. Confined to the connection's thread.
 */
final class Observations {
    private static final int NUMBERS_PER_MILLI = 32;
    private static final int NUMBER_MASK = (1 << 24) - 1;

    private final Connection connection;
    private final Session session;
    private final Transmitter transmitter;
    private final Notifications notifications;
    private final Map<Token, Observation> byToken = new HashMap<>();

    Observations(Connection connection, Session session, Transmitter transmitter, Notifications notifications) {
        this.connection = connection;
        this.session = session;
        this.transmitter = transmitter;
        this.notifications = notifications;
    }

    /** The answer is empty, and each message is a notification: nothing would confirm one that rode on an ACK. */
    void register(Exchange exchange, AddressPattern source, OptionSet options, String selector) {
        ConsumerOptions terms =
                ConsumerOptions.of(source).withSelector(selector).withRetained(source.kind() == Address.Kind.TOPIC);
        Observation known = byToken.get(exchange.token());
        if (known != null && known.terms.equals(terms)) {
            exchange.respond(known.confirmation());
            return;
        }
        cancel(exchange.token(), Completion.IGNORED);
        byToken.put(exchange.token(), new Observation(exchange, terms, options));
    }

    /** It completes once what was not acknowledged is back in its place. */
    void cancel(Token token, Completion completion) {
        Observation observation = byToken.get(token);
        if (observation == null) {
            completion.done(null);
        } else {
            observation.forget();
            observation.consumer.close(Settlement.RELEASE, completion);
        }
    }

    boolean isEmpty() {
        return byToken.isEmpty();
    }

    /** The session has ended, and there is no time left to confirm anything. */
    void tellOfEnd(Refusal why) {
        byToken.keySet()
                .forEach(token -> transmitter.sendOnce(Rejection.responseTo(why).setToken(token)));
    }

    /** One token's interest in one path. */
    final class Observation implements Receiver {
        private final Token token;
        private final ConsumerOptions terms;
        private final int acceptedFormat;
        private final @Nullable BlockOption firstBlock;
        private final Consumer consumer;
        private final Prefetch prefetch;
        private long number;

        private Observation(Exchange exchange, ConsumerOptions terms, OptionSet options) {
            this.token = exchange.token();
            this.terms = terms;
            acceptedFormat = options.getAccept();
            firstBlock =
                    options.hasBlock2() ? new BlockOption(options.getBlock2().getSzx(), false, 0) : null;
            consumer = session.consume(terms, this, refusal -> {
                if (refusal == null) {
                    exchange.respond(confirmation());
                } else {
                    forget();
                    exchange.refuse(refusal);
                }
            });
            prefetch = new Prefetch(consumer, 1);
        }

        @Override
        public void deliver(Delivery delivery) {
            Address address = delivery.message().address();
            List<String> location = terms.source().exactAddress() == null ? Paths.segmentsOf(address) : List.of();
            if (location == null || Representation.bytesOf(location) > Representation.MAX_LOCATION_BYTES) {
                settle(delivery, Settlement.undeliverable("its address does not fit into a CoAP notification"));
                return;
            }
            Representation representation = Representation.of(delivery, location);
            if (representation.isAcceptableAs(acceptedFormat)) {
                notifications.add(this, delivery, representation);
            } else {
                settle(delivery, Settlement.undeliverable("its CoAP observer accepts only format " + acceptedFormat));
            }
        }

        @Override
        public void ended(Refusal why) {
            forget();
            transmitter.sendConfirmably(Rejection.responseTo(why).setToken(token), Transmitter.Outcome.IGNORED);
        }

        AddressPattern source() {
            return terms.source();
        }

        Response notification(Representation representation) {
            Response response = representation.response(firstBlock);
            response.setToken(token);
            return numbered(response, nextNumber());
        }

        void settle(Delivery delivery, Settlement settlement) {
            prefetch.settle(delivery, settlement);
        }

        /** The peer has reset a notification. */
        void cancel() {
            Observations.this.cancel(token, Completion.IGNORED);
        }

        // A client acknowledges and then drops what is older than the last that it saw, so this must not overtake one.
        private Response confirmation() {
            return numbered(
                    new Response(ResponseCode.CONTENT), notifications.isSendingTo(this) ? number - 1 : nextNumber());
        }

        // They follow the clock, so that they also rise for a client that registers again after the broker's restart.
        private long nextNumber() {
            number = Math.max(number + 1, NUMBERS_PER_MILLI * connection.now());
            return number;
        }

        private void forget() {
            byToken.remove(token, this);
            notifications.withdraw(this);
        }

        private static Response numbered(Response response, long number) {
            response.getOptions().setObserve((int) (number & NUMBER_MASK));
            return response;
        }
    }
}
