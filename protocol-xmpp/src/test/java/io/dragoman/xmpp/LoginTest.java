package io.dragoman.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plugin against a host that answers each login as the test says. */
class LoginTest {
    private static final String HEADER = Xml.HEADER.replace(">", " version='1.0'>");
    private static final String AUTH = "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>"
            + Base64.getEncoder().encodeToString("\0Alice\0pässword".getBytes(UTF_8)) + "</auth>";
    private static final String BIND = "<iq type='set' id='1'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/></iq>";

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final ByteBuf output = Unpooled.buffer();
    private final List<String> calls = new ArrayList<>();
    private Completion login;

    @BeforeEach
    void connect() {
        new XmppProtocol().serve((Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (host, method, arguments) -> answer(method.getName(), arguments)));
    }

    @AfterEach
    void release() {
        channel.finishAndReleaseAll();
        output.release();
    }

    @Test
    void whatIsSentAheadWaitsForTheLogin() {
        send(HEADER + AUTH + HEADER + BIND);
        assertThat(calls).containsExactly("login alice pässword");

        login.done(null);
        send("");

        assertThat(calls).containsExactly("login alice pässword", "openSession");
    }

    @ParameterizedTest
    @CsvSource({"NOT_AUTHENTICATED, not-authorized", "NOT_ALLOWED, not-authorized", "LIMIT, temporary-auth-failure"})
    void aRefusedLoginOpensNoSession(Refusal.Reason reason, String condition) {
        send(HEADER + AUTH + BIND);

        login.done(new Refusal(reason, "not <today>"));
        send("");

        assertThat(output.toString(UTF_8))
                .contains("<" + condition + "/><text>not &lt;today&gt;</text></failure><stream:error><not-authorized ");
        assertThat(calls).containsExactly("login alice pässword", "abort");
    }

    @Test
    void aNameThatIsRefusedIsNotQuoted() {
        String swapped = Base64.getEncoder().encodeToString("\0open@sesame\0alice".getBytes(UTF_8));
        send(HEADER + AUTH.replaceFirst(">.*<", ">" + swapped + "<"));

        assertThat(output.toString(UTF_8)).contains("<not-authorized/>").doesNotContain("sesame");
    }

    private void send(String xml) {
        channel.writeInbound(Unpooled.copiedBuffer(xml, UTF_8));
    }

    private Object answer(String method, Object[] arguments) {
        switch (method) {
            case "login" -> {
                calls.add("login " + arguments[0] + " " + ((Bytes) arguments[1]).text());
                login = (Completion) arguments[2];
            }
            case "openSession", "abort" -> calls.add(method);
            default -> {}
        }
        return switch (method) {
            case "pipeline" -> channel.pipeline();
            case "output" -> output;
            case "limits" -> ProtocolLimits.DEFAULT;
            case "needsTls", "hasCertificate", "admitsAnonymous" -> false;
            case "mayExpand" -> true;
            default -> null;
        };
    }
}
