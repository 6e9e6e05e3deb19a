package io.dragoman.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.testing.host.FakeHost;
import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntakeTest {
    private static final List<Message> MESSAGE =
            List.of(Message.to(Address.queue("a")).build());

    private final FakeHost host = new FakeHost(new XmppProtocol(), 1 << 16);

    @Test
    void aSendThatIsHeldBackKeepsNoneAliveThatOvertakeIt() {
        Intake intake = new Intake(new XmlStream(host, Jid.parse("localhost")), host.session());
        intake.send(MESSAGE, Completion.IGNORED);
        intake.send(MESSAGE, Completion.IGNORED);
        WeakReference<Completion> overtaker = new WeakReference<>(overtake());

        System.gc();

        assertThat(overtaker.get()).isNull();
    }

    private Completion overtake() {
        Completion second = host.holdBack(1);
        second.done(null);
        return second;
    }
}
