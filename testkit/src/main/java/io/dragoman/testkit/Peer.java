package io.dragoman.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.fail;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client of the protocol under test, behind a {@link Relay} of its own. */
final class Peer {
    private static final Logger LOG = LoggerFactory.getLogger(ProtocolConformance.class);

    private final Trial trial;
    private final Relay relay;
    private @Nullable ProtocolClient client;

    Peer(Trial trial, Relay relay) {
        this.trial = trial;
        this.relay = relay;
    }

    void connect(@Nullable String user, @Nullable String password) throws Exception {
        client = trial.rig.suite.connect(relay.address(), user, password);
    }

    /** What the client has sent so far: the datagrams, or the stream in pieces. */
    List<byte[]> recording() {
        return relay.recording();
    }

    Relay relay() {
        return relay;
    }

    StreamRelay stream() {
        trial.needsStream();
        return (StreamRelay) relay;
    }

    void send(Message message) throws Exception {
        trial.needs(Feature.SENDING);
        requireNonNull(client).send(message);
    }

    void send(Address to, List<String> texts) throws Exception {
        for (String text : texts) {
            send(Trial.message(to, text).build());
        }
    }

    void subscribe(Address source) throws Exception {
        trial.needs(Feature.RECEIVING);
        requireNonNull(client).subscribe(source);
    }

    @Nullable
    Arrival poll(Duration timeout) throws Exception {
        return requireNonNull(client).receive(timeout);
    }

    /** Leaves it unacknowledged, if the client can. */
    Arrival next() throws Exception {
        Arrival arrival = poll(trial.patience);
        return arrival == null ? fail("no message reached the client") : arrival;
    }

    Message take() throws Exception {
        Arrival arrival = next();
        arrival.acknowledge();
        return arrival.message();
    }

    List<String> takeTexts(int count) throws Exception {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            texts.add(Trial.text(take()));
        }
        return texts;
    }

    /** The client leaves in its own way. Its relay stays, to pass on the last of that. */
    void leave() {
        ProtocolClient leaving = client;
        client = null;
        try {
            if (leaving != null) {
                leaving.close();
            }
        } catch (Exception lost) {
            LOG.debug("A client did not close in good order, as one that was cut off cannot", lost);
        }
    }

    void close() {
        relay.resume();
        leave();
        relay.close();
    }
}
