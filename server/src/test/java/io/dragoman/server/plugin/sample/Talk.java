package io.dragoman.server.plugin.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.InputDecoder;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One client of {@link Chat}: a command on each line. It acknowledges nothing. */
public final class Talk extends InputDecoder implements SessionListener, Receiver {
    /** The system property that holds the semaphore on which "block" waits. */
    public static final String BARRIER = "sample.barrier";

    private final Connection connection;
    private final String greeting;
    private Session session;

    Talk(Connection connection, String greeting) {
        super(connection);
        this.connection = connection;
        this.greeting = greeting;
    }

    @Override
    protected void decode(ByteBuf input) {
        int length = input.bytesBefore((byte) '\n');
        if (length >= 0) {
            String line = input.readCharSequence(length + 1, UTF_8).toString().strip();
            obey(line.split(" ")[0], line.substring(line.indexOf(' ') + 1));
        }
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        Traits.pass("opened");
        session = opened;
        say(greeting);
    }

    @Override
    public Dialect dialect() {
        Traits.pass("dialect");
        return null;
    }

    @Override
    public void deliver(Delivery delivery) {
        Traits.pass("deliver");
        say("got " + delivery.message().body().content().text());
    }

    @Override
    public void ended(Refusal why) {
        Traits.pass("ended");
        say(why.reason() + ": " + why.description());
    }

    private void obey(String command, String argument) {
        Traits.pass("decode");
        switch (command) {
            case "hello" -> connection.connect(null, null, SessionOptions.unnamed(), this);
            case "login" -> connection.connect("ann", Bytes.utf8(argument), SessionOptions.unnamed(), this);
            case "send" -> session.send(text(argument), this::confirm);
            case "consume" ->
                session.consume(ConsumerOptions.of(AddressPattern.parse(argument)), this, this::confirm)
                        .allow(Long.MAX_VALUE);
            case "later" ->
                connection.schedule(Duration.ZERO, () -> {
                    Traits.pass("timer");
                    say("ok");
                });
            case "services" -> findServices();
            case "litter" -> {
                Litter.leaveOn(connection.pipeline());
                say("ok");
            }
            case "block" -> {
                ((Semaphore) System.getProperties().get(BARRIER)).acquireUninterruptibly();
                say("ok");
            }
            default -> {}
        }
    }

    private void findServices() {
        say("read " + Flavour.inContext());
        session.sync(refusal -> say("answer " + Flavour.inContext()));
        connection.schedule(Duration.ZERO, () -> say("timer " + Flavour.inContext()));
        var loop = connection.pipeline().channel().eventLoop();
        loop.execute(() -> say("task " + Flavour.inContext()));
        loop.schedule(() -> say("delayed " + Flavour.inContext()), 0, TimeUnit.SECONDS);
    }

    private void confirm(Refusal refusal) {
        say(refusal == null ? "ok" : refusal.reason().toString());
    }

    private void say(String line) {
        connection.output(line.length() + 1).writeCharSequence(line + "\n", UTF_8);
    }

    private static Message text(String address) {
        return Message.to(Address.parse(address))
                .body(Body.text("from " + Traits.get("id")))
                .build();
    }
}
