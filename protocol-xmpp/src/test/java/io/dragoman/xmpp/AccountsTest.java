package io.dragoman.xmpp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.testing.host.FakeHost;
import io.netty.buffer.Unpooled;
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
        bob.hasEveryRight = false;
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

    private final class Peer extends FakeHost {
        /** Logs in and binds. The host takes one that is not proven for anonymous. */
        Peer(String name, String resource, boolean proven) {
            super(protocol, 1 << 16);
            user = proven ? name : null;
            peers.add(this);
            String header = Xml.HEADER.replace(">", " version='1.0'>");
            String response = Base64.getEncoder().encodeToString(("\0" + name + "\0secret").getBytes(UTF_8));
            send(header + "<auth xmlns='" + Namespaces.SASL + "' mechanism='PLAIN'>" + response + "</auth>");
            answerAll();
            send(header + "<iq type='set' id='1'><bind xmlns='" + Namespaces.BIND + "'><resource>" + resource
                    + "</resource></bind></iq>");
            answer(0, null);
        }

        void send(String xml) {
            channel.writeInbound(Unpooled.copiedBuffer(xml, UTF_8));
        }

        String heard() {
            channel.runPendingTasks();
            return output.toString(UTF_8);
        }
    }
}
