package io.dragoman.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The plugin on a connection with no network and no kernel. It records requests, and the test answers them. */
final class FakeHost implements Connection {
    static final String CONNECT_3 = "10 ('MQTT' 04 02 003c 'c')";
    static final String CONNECT_5 = "10 ('MQTT' 05 02 003c () 'c')";
    static final int MAX_MESSAGE_BYTES = 1 << 20;

    final List<String> requests = new ArrayList<>();
    final List<Message> sent = new ArrayList<>();
    final List<String> aborts = new ArrayList<>();
    final EmbeddedChannel channel = new EmbeddedChannel();
    long now = 1_000_000;
    boolean resumed;
    boolean closed;
    SessionOptions options;
    SessionListener listener;
    Duration silenceLimit;

    private final Queue<Completion> unanswered = new ArrayDeque<>();
    private final ByteBuf output;

    FakeHost() {
        this(Unpooled.buffer());
    }

    FakeHost(ByteBuf output) {
        this.output = output;
        new MqttProtocol().serve(this);
    }

    /** A client that has been let in, with its CONNACK read. */
    static FakeHost connected(String connect) {
        FakeHost host = new FakeHost().receive(connect).answerAll();
        assertThat(host.aborts).isEmpty();
        assertThat(host.written()).startsWith("20");
        return host;
    }

    FakeHost receive(String notation) {
        return receive(Notation.bytes(notation));
    }

    FakeHost receive(byte[] bytes) {
        channel.writeInbound(Unpooled.copiedBuffer(bytes));
        return this;
    }

    /** Answers the oldest request. */
    FakeHost answer(Refusal refusal) {
        unanswered.remove().done(refusal);
        return receive("");
    }

    /** Takes the oldest request out of the order, as a full queue does. */
    Completion holdBack() {
        return unanswered.remove();
    }

    FakeHost answerAll() {
        while (!unanswered.isEmpty() && !closed) {
            answer(null);
        }
        return this;
    }

    FakeDelivery deliver(FakeDelivery delivery) {
        listener.deliver(delivery);
        return delivery;
    }

    /** In hex, what the plugin has written since the last call. */
    String written() {
        String hex = ByteBufUtil.hexDump(output);
        output.clear();
        return hex;
    }

    FakeHost expect(String notation) {
        assertThat(written()).isEqualTo(Notation.hex(notation));
        return this;
    }

    @Override
    public ChannelPipeline pipeline() {
        return channel.pipeline();
    }

    @Override
    public String peer() {
        return "a test";
    }

    @Override
    public String subprotocol() {
        return null;
    }

    @Override
    public void endFrame(boolean text) {}

    @Override
    public boolean needsTls() {
        return false;
    }

    @Override
    public void startTls() {
        throw new IllegalStateException("the listener has no TLS");
    }

    @Override
    public int maxMessageSize() {
        return MAX_MESSAGE_BYTES;
    }

    @Override
    public ProtocolLimits limits() {
        return ProtocolLimits.DEFAULT;
    }

    @Override
    public void noteHeld(long bytes) {}

    @Override
    public boolean mayExpand(long bytes) {
        return true;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public ByteBuf output(int expectedBytes) {
        return closed ? Unpooled.buffer() : output;
    }

    @Override
    public void login(String user, Bytes password, Completion completion) {
        requests.add("login " + user + " " + password);
        unanswered.add(completion);
    }

    @Override
    public void openSession(SessionOptions sessionOptions, SessionListener sessionListener) {
        options = sessionOptions;
        listener = sessionListener;
        unanswered.add(refusal -> {
            if (refusal == null) {
                listener.opened(recordingSession(), resumed);
            } else {
                listener.ended(refusal);
                close();
            }
        });
    }

    @Override
    public void expectInputEvery(Duration limit, Runnable lastWords) {
        silenceLimit = limit;
    }

    @Override
    public void sendOutputEvery(Duration limit, Runnable heartbeat) {
        throw new AssertionError("an MQTT server sends no heartbeat");
    }

    @Override
    public void endSession() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {
        closed = true;
    }

    @Override
    public void abort(String cause) {
        aborts.add(cause);
        close();
    }

    private Session recordingSession() {
        Class<?>[] types = {Session.class};
        return (Session) Proxy.newProxyInstance(getClass().getClassLoader(), types, (proxy, method, arguments) -> {
            StringBuilder request = new StringBuilder(method.getName());
            for (Object argument : arguments == null ? new Object[0] : arguments) {
                if (argument instanceof Completion completion) {
                    unanswered.add(completion);
                } else if (argument instanceof Message message) {
                    sent.add(message);
                    request.append(
                            " " + message.address() + " " + message.body().content());
                } else {
                    request.append(" " + argument);
                }
            }
            requests.add(request.toString());
            return null;
        });
    }
}
