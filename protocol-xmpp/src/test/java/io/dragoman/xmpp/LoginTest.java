package io.dragoman.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.session.Refusal;
import io.dragoman.testing.host.FakeHost;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plugin against a host that answers each login as the test says. */
class LoginTest {
    private static final String HEADER = Xml.HEADER.replace(">", " version='1.0'>");
    private static final String AUTH = "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>"
            + Base64.getEncoder().encodeToString("\0Alice\0pässword".getBytes(UTF_8)) + "</auth>";
    private static final String BIND = "<iq type='set' id='1'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>";

    private final FakeHost host = new FakeHost(new XmppProtocol(), 1 << 16);

    @AfterEach
    void release() {
        host.channel.finishAndReleaseAll();
    }

    @Test
    void whatIsSentAheadWaitsForTheLogin() {
        send(HEADER + AUTH + HEADER + BIND);
        assertThat(host.requests).containsExactly("login alice " + Bytes.utf8("pässword"));
        assertThat(host.sessionOptions).isNull();

        host.answer(0, null);

        assertThat(host.sessionOptions).isNotNull();
    }

    @ParameterizedTest
    @CsvSource({"NOT_AUTHENTICATED, not-authorized", "NOT_ALLOWED, not-authorized", "LIMIT, temporary-auth-failure"})
    void aRefusedLoginOpensNoSession(Refusal.Reason reason, String condition) {
        send(HEADER + AUTH + BIND);

        host.answer(0, new Refusal(reason, "not <today>"));

        assertThat(host.output.toString(UTF_8))
                .contains("<" + condition + "/><text>not &lt;today&gt;</text></failure><stream:error><not-authorized ");
        assertThat(host.sessionOptions).isNull();
        assertThat(host.aborts).hasSize(1);
    }

    @Test
    void aNameThatIsRefusedIsNotQuoted() {
        String swapped = Base64.getEncoder().encodeToString("\0open@sesame\0alice".getBytes(UTF_8));
        send(HEADER + AUTH.replaceFirst(">.*<", ">" + swapped + "<"));

        assertThat(host.output.toString(UTF_8)).contains("<not-authorized/>").doesNotContain("sesame");
    }

    private void send(String xml) {
        host.input(xml.getBytes(UTF_8));
    }
}
