package io.dragoman.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Several clients of one plugin, on a host that says who each is and whether it may send. */
class AccountsTest {
    private final XmppProtocol protocol = new XmppProtocol();
    private final List<Peer> peers = new ArrayList<>();

    @AfterEach
    void release() {
        peers.forEach(peer -> peer.channel.finishAndReleaseAll());
    }

    @Test
    void onlyAnAnswerThatWasAskedForPassesWithoutTheRightToSend() {
        Peer ann = new Peer("ann", "r", true);
        Peer bob = new Peer("bob", "r", true);
        bob.maySend = false;
        ann.send("<iq type='get' id='asked' to='bob@localhost/r'><q xmlns='x'/></iq>");

        bob.send("<iq type='result' id='unasked' to='ann@localhost/r'><q xmlns='x'>smuggled</q></iq>");
        bob.send("<iq type='result' id='asked' to='ann@localhost/r'><q xmlns='x'>answer</q></iq>");

        assertThat(ann.heard()).contains("answer").doesNotContain("smuggled");
    }

    @Test
    void aNameThatWasOnlyClaimedGivesWayToItsUser() {
        Peer earlier = new Peer("ann", "other", false);
        Peer ann = new Peer("ann", "r", true);
        Peer later = new Peer("ann", "r", false);

        new Peer("bob", "r", true).send("<message to='ann@localhost/r'><body>private</body></message>");

        assertThat(ann.heard()).contains("private").doesNotContain("<conflict");
        assertThat(earlier.heard()).contains("<conflict");
        assertThat(later.heard()).contains("<conflict").doesNotContain("private");
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private final class Peer {
        private final EmbeddedChannel channel = new EmbeddedChannel();
        private final ByteBuf output = Unpooled.buffer();
        private final String user;
        private boolean maySend = true;
        private Completion login;
        private SessionListener listener;

        /** Logs in and binds. The host takes one that is not proven for anonymous. */
        Peer(String name, String resource, boolean proven) {
            user = proven ? name : null;
            peers.add(this);
            protocol.serve(fake(Connection.class, (host, method, arguments) -> answer(method.getName(), arguments)));
            String header = Xml.HEADER.replace(">", " version='1.0'>");
            String response = Base64.getEncoder().encodeToString(("\0" + name + "\0secret").getBytes(UTF_8));
            send(header + "<auth xmlns='" + Namespaces.SASL + "' mechanism='PLAIN'>" + response + "</auth>");
            login.done(null);
            send(header + "<iq type='set' id='1'><bind xmlns='" + Namespaces.BIND + "'><resource>" + resource
                    + "</resource></bind></iq>");
            InvocationHandler session =
                    (proxy, method, arguments) -> method.getName().equals("may") ? maySend : null;
            listener.opened(fake(Session.class, session), false);
        }

        void send(String xml) {
            channel.writeInbound(Unpooled.copiedBuffer(xml, UTF_8));
        }

        String heard() {
            channel.runPendingTasks();
            return output.toString(UTF_8);
        }

        private Object answer(String method, Object[] arguments) {
            switch (method) {
                case "login" -> login = (Completion) arguments[2];
                case "openSession" -> listener = (SessionListener) arguments[1];
                default -> {}
            }
            return switch (method) {
                case "pipeline" -> channel.pipeline();
                case "output" -> output;
                case "limits" -> ProtocolLimits.DEFAULT;
                case "user" -> user;
                case "needsTls", "hasCertificate", "admitsAnonymous" -> false;
                case "mayExpand" -> true;
                case "maxMessageSize" -> 1 << 16;
                case "now" -> 0L;
                default -> null;
            };
        }
    }
}
