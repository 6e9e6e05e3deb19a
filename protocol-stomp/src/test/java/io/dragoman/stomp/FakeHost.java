package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The plugin on a connection with no network and no kernel. It records requests, and the test answers them. */
final class FakeHost {
    static final int MAX_MESSAGE_BYTES = 1 << 16;
    static final long NOW = 1_000_000;

    final List<String> requests = new ArrayList<>();
    final List<Message> sent = new ArrayList<>();
    final List<String> aborts = new ArrayList<>();

    /** For each frame that was ended, whether as text. */
    final List<Boolean> frameEnds = new ArrayList<>();

    String subprotocol;
    SessionOptions sessionOptions;
    ConsumerOptions consumerOptions;
    Duration silenceLimit;
    Runnable lastWords;
    Duration heartBeatInterval;
    Runnable heartBeat;
    boolean closed;

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final ByteBuf output = Unpooled.buffer();
    private final List<Completion> unanswered = new ArrayList<>();
    private Receiver receiver;
    private long deliveries;

    FakeHost() {
        new StompProtocol().serve(fake(Connection.class, this::onConnection));
    }

    /** A client that has been let in, with its CONNECTED read. */
    static FakeHost connected(String version) {
        FakeHost host = new FakeHost().receive("CONNECT\naccept-version:" + version + "\n\n\0");
        assertThat(host.answerAll().written()).startsWith("CONNECTED\nversion:" + version + "\n");
        host.requests.clear();
        host.frameEnds.clear();
        return host;
    }

    /** A client with the subscription {@code s} to {@code /queue/q}. */
    static FakeHost subscribed(String version, String moreHeaders) {
        return connected(version)
                .receive("SUBSCRIBE\nid:s\ndestination:/queue/q\n" + moreHeaders + "\n\0")
                .answerAll();
    }

    FakeHost receive(String text) {
        return receive(text.getBytes(UTF_8));
    }

    FakeHost receive(byte[] bytes) {
        channel.writeInbound(Unpooled.copiedBuffer(bytes));
        return this;
    }

    FakeHost hangUp() {
        channel.pipeline().fireChannelInactive();
        channel.checkException();
        return this;
    }

    /** Answers one of the unanswered requests, counted from the oldest. */
    FakeHost answer(int index, Refusal refusal) {
        unanswered.remove(index).done(refusal);
        return receive("");
    }

    FakeHost answerAll() {
        while (!unanswered.isEmpty() && !closed) {
            answer(0, null);
        }
        return this;
    }

    /** Delivers to the latest consumer. The settlement shows in the requests, as {@code ACCEPT 1} for the first. */
    FakeHost deliver(Message message) {
        long number = ++deliveries;
        receiver.deliver(fake(Delivery.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "message" -> message;
            case "messageNumber" -> number;
            case "failures" -> 0;
            case "firstTime" -> true;
            case "opensGroup" -> false;
            case "settle" -> requests.add(((Settlement) arguments[0]).outcome() + " " + number);
            default -> throw new AssertionError("unexpected: " + method);
        }));
        return this;
    }

    /** What the plugin has written since the last call. */
    String written() {
        String text = output.toString(UTF_8);
        output.clear();
        return text;
    }

    private Object onConnection(Object proxy, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "login" -> {
                requests.add("login " + arguments[0] + " " + arguments[1]);
                unanswered.add((Completion) arguments[2]);
            }
            case "openSession" -> {
                sessionOptions = (SessionOptions) arguments[0];
                Session session = fake(Session.class, this::onRequest);
                unanswered.add(refusal -> ((SessionListener) arguments[1]).opened(session, false));
            }
            case "expectInputEvery" -> {
                silenceLimit = (Duration) arguments[0];
                lastWords = (Runnable) arguments[1];
            }
            case "sendOutputEvery" -> {
                heartBeatInterval = (Duration) arguments[0];
                heartBeat = (Runnable) arguments[1];
            }
            case "endFrame" -> frameEnds.add((Boolean) arguments[0]);
            case "close" -> closed = true;
            case "abort" -> {
                aborts.add((String) arguments[0]);
                closed = true;
            }
            default -> {
                return property(method);
            }
        }
        return null;
    }

    private Object property(Method method) {
        return switch (method.getName()) {
            case "pipeline" -> channel.pipeline();
            case "output" -> closed ? Unpooled.buffer() : output;
            case "maxMessageSize" -> MAX_MESSAGE_BYTES;
            case "limits" -> ProtocolLimits.DEFAULT;
            case "noteHeld" -> null;
            case "subprotocol" -> subprotocol;
            case "now" -> NOW;
            default -> throw new AssertionError("unexpected: " + method);
        };
    }

    /** Stands for the session, and for the consumers and transactions that it hands out. */
    private Object onRequest(Object proxy, Method method, Object[] arguments) {
        StringBuilder request = new StringBuilder(method.getName());
        for (Object argument : arguments == null ? new Object[0] : arguments) {
            if (argument instanceof Completion completion) {
                unanswered.add(completion);
            } else if (argument instanceof Message message) {
                sent.add(message);
            } else if (argument instanceof Receiver given) {
                receiver = given;
            } else if (argument instanceof ConsumerOptions options) {
                consumerOptions = options;
            } else if (argument instanceof Long number) {
                request.append(' ').append(number);
            }
        }
        requests.add(request.toString());
        Class<?> result = method.getReturnType();
        if (result == Address.class) {
            return new Address((Address.Kind) arguments[0], Address.TEMPORARY + "." + requests.size());
        }
        return result.isInterface() ? fake(result, this::onRequest) : null;
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
