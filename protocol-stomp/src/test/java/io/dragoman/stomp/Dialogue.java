package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.testing.host.FakeHost;

/** The plugin on a fake host, spoken to in text. */
final class Dialogue extends FakeHost {
    static final int MAX_MESSAGE_BYTES = 1 << 16;
    static final long NOW = 1_000_000;

    Dialogue() {
        super(new StompProtocol(), MAX_MESSAGE_BYTES);
        now = NOW;
    }

    /** A client that has been let in, with its CONNECTED read. */
    static Dialogue connected(String version) {
        Dialogue host = new Dialogue().receive("CONNECT\naccept-version:" + version + "\n\n\0");
        assertThat(host.answerAll().written()).startsWith("CONNECTED\nversion:" + version + "\n");
        host.requests.clear();
        host.frameEnds.clear();
        return host;
    }

    /** A client with the subscription {@code s} to {@code /queue/q}. */
    static Dialogue subscribed(String version, String moreHeaders) {
        return connected(version)
                .receive("SUBSCRIBE\nid:s\ndestination:/queue/q\n" + moreHeaders + "\n\0")
                .answerAll();
    }

    Dialogue receive(String text) {
        return receive(text.getBytes(UTF_8));
    }

    Dialogue receive(byte[] bytes) {
        input(bytes);
        return this;
    }

    @Override
    public Dialogue answerAll() {
        super.answerAll();
        return this;
    }

    @Override
    public Dialogue answer(int index, Refusal refusal) {
        super.answer(index, refusal);
        return this;
    }

    Dialogue hangUp() {
        channel.pipeline().fireChannelInactive();
        channel.checkException();
        return this;
    }

    Dialogue deliver(Message message) {
        deliverToConsumer(message);
        return this;
    }

    /** What the plugin has written since the last call. */
    String written() {
        return new String(flush(), UTF_8);
    }
}
