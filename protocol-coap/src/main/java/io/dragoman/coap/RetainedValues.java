package io.dragoman.coap;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Settlement;
import io.dragoman.coap.Exchanges.Exchange;
import java.util.List;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Response;
import org.jspecify.annotations.Nullable;

/**
 * Answers one peer's plain GETs with the retained value of a topic. The latest value that is read in blocks is kept until
 * its last, so that the peer can finish it even if the topic changes. Confined to the connection's thread.
 */
final class RetainedValues {
    private final Session session;
    private final Runnable onHeldChanged;
    private @Nullable Address keptTopic;
    private @Nullable Representation kept;

    RetainedValues(Session session, Runnable onHeldChanged) {
        this.session = session;
        this.onHeldChanged = onHeldChanged;
    }

    void get(Exchange exchange, Address topic, @Nullable BlockOption block, int acceptedFormat) {
        Reading reading = new Reading(exchange, topic, block, acceptedFormat);
        if (kept != null && topic.equals(keptTopic) && block != null && block.getNum() > 0) {
            reading.answer(kept);
            return;
        }
        ConsumerOptions terms = ConsumerOptions.of(AddressPattern.exactly(topic))
                .withRetained(true)
                .withBrowse(true);
        Consumer consumer = session.consume(terms, reading, refusal -> {
            if (refusal != null) {
                exchange.refuse(refusal);
            }
        });
        consumer.allow(1);
        consumer.drain(refusal -> {
            exchange.refuse(ResponseCode.NOT_FOUND, topic + " has no retained value"); // Unless it has been answered.
            consumer.close(Settlement.ACCEPT, Completion.IGNORED);
        });
    }

    long heldBytes() {
        return kept == null ? 0 : kept.content().length();
    }

    void clear() {
        kept = null;
    }

    private final class Reading implements Receiver {
        private final Exchange exchange;
        private final Address topic;
        private final @Nullable BlockOption block;
        private final int acceptedFormat;

        Reading(Exchange exchange, Address topic, @Nullable BlockOption block, int acceptedFormat) {
            this.exchange = exchange;
            this.topic = topic;
            this.block = block;
            this.acceptedFormat = acceptedFormat;
        }

        @Override
        public void deliver(Delivery delivery) {
            answer(Representation.of(delivery, List.of()));
            delivery.settle(Settlement.ACCEPT);
        }

        @Override
        public void ended(Refusal why) {
            exchange.refuse(why);
        }

        void answer(Representation value) {
            if (!value.isAcceptableAs(acceptedFormat)) {
                exchange.refuse(ResponseCode.NOT_ACCEPTABLE, "the value is not of format " + acceptedFormat);
                return;
            }
            try {
                Response response = value.response(block);
                response.getOptions().setMaxAge(0); // It may change at any time.
                exchange.respond(response);
                if (response.getOptions().hasBlock2()) {
                    keptTopic = topic;
                    kept = Representation.hasMoreAfter(response) ? value : null;
                    onHeldChanged.run();
                }
            } catch (Rejection rejection) {
                exchange.respond(rejection.response());
            }
        }
    }
}
