package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** A host and broker that answer only when the test says so, to reach the races that a real one rarely shows. */
final class ScriptedHost implements Connection, Consumer {
    static final int MAX_MESSAGE_BYTES = 100_000;

    final EmbeddedChannel channel = new EmbeddedChannel();
    final List<Message> sent = new ArrayList<>();
    final List<String> requests = new ArrayList<>();
    final List<String> aborts = new ArrayList<>();
    Refusal loginRefusal;
    String credentials;
    long mostHeldBytes;
    long allowed;
    boolean closed;
    Duration inputLimit;
    Runnable lastWords;
    Duration outputLimit;
    Runnable heartbeat;

    private final Queue<Runnable> answers = new ArrayDeque<>();
    private ByteBuf output = Unpooled.buffer();
    private Receiver receiver;

    ScriptedHost() {
        new AmqpProtocol().serve(this);
    }

    void input(byte[] bytes) {
        channel.writeInbound(Unpooled.wrappedBuffer(bytes));
    }

    /** Gives every answer that is owed, and those that follow from them. */
    void answerAll() {
        while (!answers.isEmpty()) {
            answerOne();
        }
    }

    /** Takes the oldest answer out of the order, as a full queue does. */
    Runnable holdBack() {
        return answers.remove();
    }

    void answerOne() {
        answers.remove().run();
        input(new byte[0]);
    }

    /** Sends what has been written, as the host does after a batch. */
    ByteBuffer flush() {
        ByteBuffer written = ByteBuffer.wrap(ByteBufUtil.getBytes(output));
        output = Unpooled.buffer();
        return written;
    }

    ScriptedDelivery deliver(String text) {
        Message message = Message.to(Address.queue("q")).body(Body.text(text)).build();
        ScriptedDelivery delivery = new ScriptedDelivery(message, 0);
        receiver.deliver(delivery);
        delivery.letGoOfMessage();
        return delivery;
    }

    @Override
    public ChannelPipeline pipeline() {
        return channel.pipeline();
    }

    @Override
    public String peer() {
        return "test";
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
    public void noteHeld(long bytes) {
        mostHeldBytes = Math.max(mostHeldBytes, bytes);
    }

    @Override
    public boolean mayExpand(long bytes) {
        return true;
    }

    @Override
    public long now() {
        return 1_000_000;
    }

    @Override
    public ByteBuf output(int expectedBytes) {
        return output;
    }

    @Override
    public void login(String user, Bytes password, Completion completion) {
        credentials = user == null ? "anonymous" : user + "/" + password.text();
        answers.add(() -> completion.done(loginRefusal));
    }

    @Override
    public void openSession(SessionOptions options, SessionListener listener) {
        Object session = Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Session.class},
                (self, method, arguments) -> request(method.getName(), arguments));
        answers.add(() -> listener.opened((Session) session, false));
    }

    @Override
    public void expectInputEvery(Duration limit, Runnable words) {
        inputLimit = limit;
        lastWords = words;
    }

    @Override
    public void sendOutputEvery(Duration limit, Runnable beat) {
        outputLimit = limit;
        heartbeat = beat;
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
    }

    @Override
    public void allow(long totalDeliveries) {
        allowed = totalDeliveries;
    }

    @Override
    public void drain(Completion completion) {
        request("drain", completion);
    }

    @Override
    public void close(Settlement unsettled, Completion completion) {
        request("close", completion);
    }

    private Object request(String name, Object... arguments) {
        requests.add(name);
        if (arguments[arguments.length - 1] instanceof Session.Lookup<?> lookup) {
            answers.add(() -> lookup.found(null));
        } else {
            answers.add(() -> ((Completion) arguments[arguments.length - 1]).done(null));
        }
        if (name.equals("send")) {
            sent.add((Message) arguments[0]);
        } else if (name.equals("consume")) {
            receiver = (Receiver) arguments[1];
            return this;
        }
        return name.equals("createTemporary") ? Address.queue("$temp.1") : null;
    }
}
