package io.dragoman.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class IntakeTest {
    private static final List<Message> MESSAGE =
            List.of(Message.to(Address.queue("a")).build());

    @AutoClose
    private final EmbeddedChannel channel = new EmbeddedChannel();

    private final List<Completion> atTheBroker = new ArrayList<>();

    @Test
    void aSendThatIsHeldBackKeepsNoneAliveThatOvertakeIt() {
        Connection connection = fake(
                Connection.class,
                (host, method, arguments) -> method.getName().equals("pipeline") ? channel.pipeline() : null);
        Session session = fake(Session.class, (broker, send, arguments) -> atTheBroker.add((Completion) arguments[1]));
        Intake intake = new Intake(new XmlStream(connection, Jid.parse("localhost")), session);
        intake.send(MESSAGE, Completion.IGNORED);
        intake.send(MESSAGE, Completion.IGNORED);
        WeakReference<Completion> overtaker = new WeakReference<>(atTheBroker.get(1));

        atTheBroker.remove(1).done(null);
        System.gc();

        assertThat(overtaker.get()).isNull();
    }

    private static <T> T fake(Class<T> type, InvocationHandler answer) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answer));
    }
}
