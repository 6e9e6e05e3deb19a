package io.dragoman.interop.xmpp;

import static io.dragoman.interop.xmpp.RawStream.bound;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.List;
import java.util.stream.IntStream;
import org.jivesoftware.smack.chat2.ChatManager;
import org.jivesoftware.smackx.iqversion.VersionManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.jxmpp.jid.impl.JidCreate;

/** Stanzas between clients, and to the server. */
class ChatTest {
    @RegisterExtension
    static final Broker BROKER = new Broker();

    @Test
    void clientsChatAndQueryEachOther() throws Exception {
        try (Smack alice = Smack.as(BROKER, "alice", "desk");
                Smack bob = Smack.as(BROKER, "bob", "phone")) {
            VersionManager.getInstanceFor(bob.connection).setVersion("Bob's", "7");
            bob.ping(); // The broker has his presence now.

            ChatManager.getInstanceFor(alice.connection)
                    .chatWith(JidCreate.entityBareFrom("bob@localhost"))
                    .send("<hi>");

            Xml message = bob.next();
            assertThat(message.body()).isEqualTo("<hi>");
            assertThat(message.get("from")).isEqualTo("alice@localhost/desk");
            assertThat(VersionManager.getInstanceFor(alice.connection)
                            .getVersion(bob.jid())
                            .getName())
                    .startsWith("Bob's");
        }
    }

    @Test
    void theBrokerSetsFromAndNormalisesTo() {
        try (RawStream forger = bound(BROKER, "forger", "r");
                RawStream reader = bound(BROKER, "reader", "r")) {
            forger.send("<message from='boss@localhost' to='READER@LocalHost/r'/>"
                    + "<presence from='boss@localhost' to='reader@localhost/r'/>"
                    + "<iq from='boss@localhost' to='reader@localhost/r' type='get' id='1'><q xmlns='urn:q'/></iq>");

            assertThat(List.of(reader.next(), reader.next(), reader.next()))
                    .extracting(stanza -> stanza.name() + " " + stanza.get("from") + " " + stanza.get("to"))
                    .containsExactly(
                            "message forger@localhost/r reader@localhost/r",
                            "presence forger@localhost/r reader@localhost/r",
                            "iq forger@localhost/r reader@localhost/r");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <iq id='1' type='get'><q xmlns='urn:q'/></iq> | service-unavailable
            <iq id='1' type='get' to='pubsub.localhost'><q xmlns='urn:q'/></iq> | service-unavailable
            <iq id='1' type='get' to='pubsub.localhost/r'><q xmlns='urn:q'/></iq> | service-unavailable
            <iq id='1' type='get' to='a@topics.localhost'><q xmlns='urn:q'/></iq> | service-unavailable
            <iq id='1' type='get' to='nobody@localhost/r'><q xmlns='urn:q'/></iq> | service-unavailable
            <iq id='1' type='get' to='other@localhost'><query xmlns='jabber:iq:roster'/></iq> | service-unavailable
            <iq id='1' type='set'><query xmlns='jabber:iq:roster'/></iq> | feature-not-implemented
            <iq id='1' type='get' to='other.example'><q xmlns='urn:q'/></iq> | remote-server-not-found
            <iq id='1' type='get' to='a b@localhost'><q xmlns='urn:q'/></iq> | jid-malformed
            <iq id='1' type='get' to=''><q xmlns='urn:q'/></iq> | jid-malformed
            <iq id='1' type='get'/> | bad-request
            <iq id='1' type='get'><a/><b/></iq> | bad-request
            <iq id='1' type='fetch'><a/></iq> | bad-request
            <message id='1' to='nobody@localhost'/> | service-unavailable
            <message id='1' to='pubsub.localhost'/> | service-unavailable
            <presence id='1' type='subscribe' to='other@localhost'/> | feature-not-implemented
            <presence id='1'><priority>1000</priority></presence> | bad-request
            """)
    void whatCannotBeServedIsAnswered(String stanza, String condition) {
        try (RawStream stream = bound(BROKER, null, "r")) {
            Xml answer = stream.ask(stanza);

            assertThat(answer.get("id")).isEqualTo("1");
            assertThat(answer.condition()).isEqualTo(condition);
            stream.expectNothing();
        }
    }

    @Test
    void anErrorOrAResultIsNeverAnswered() {
        try (RawStream stream = bound(BROKER, null, "r")) {
            for (String to :
                    List.of("localhost", "nobody@localhost/r", "pubsub.localhost", "a@topics.localhost", "@")) {
                stream.send("<iq type='result' id='1' to='%1$s'/><message type='error' to='%1$s'/>".formatted(to));
            }
            stream.expectNothing();
        }
    }

    @Test
    void anAccountsResourcesSeeEachOtherAndTheFirstInPriorityGetsItsMessages() {
        try (RawStream low = bound(BROKER, "carol", "low");
                RawStream writer = bound(BROKER, null, "r")) {
            assertThat(low.ask("<presence/>").get("from")).isEqualTo(low.jid);
            try (RawStream high = bound(BROKER, "carol", "high")) {
                high.send("<presence><priority>5</priority></presence>");
                assertThat(List.of(high.next().get("from"), high.next().get("from")))
                        .containsExactly(high.jid, low.jid);
                assertThat(low.next().first("priority").text()).isEqualTo("5");

                writer.send("<message to='carol@localhost' type='chat'><body>one</body></message>"
                        + "<message to='carol@localhost' type='headline'><body>all</body></message>");

                assertThat(List.of(high.next().body(), high.next().body())).containsExactly("one", "all");
                assertThat(low.next().body()).isEqualTo("all");
            }
            assertThat(low.next().get("type")).isEqualTo("unavailable");
            writer.send("<message to='carol@localhost/high' type='chat'><body>moved</body></message>");
            assertThat(low.next().body()).isEqualTo("moved");
        }
    }

    @Test
    void aClientThatDiesLeavesNobodyWaiting() {
        try (RawStream asker = bound(BROKER, null, "r");
                RawStream doomed = bound(BROKER, null, "r").withAcknowledgements()) {
            doomed.send("<presence to='" + asker.jid + "'/>");
            asker.skipTo("presence");
            asker.send(("<message id='seen' to='%1$s'/><message id='unseen' to='%1$s'/>"
                            + "<iq id='open' type='get' to='%1$s'><q xmlns='urn:q'/></iq>")
                    .formatted(doomed.jid));
            doomed.skipTo("iq");
            doomed.acknowledge(1).expectNothing();

            doomed.socket.reset();

            assertThat(List.of(asker.next(), asker.next(), asker.next()))
                    .extracting(stanza -> stanza.name() + " " + stanza.get("type") + " " + stanza.get("id"))
                    .containsExactlyInAnyOrder("message error unseen", "iq error open", "presence unavailable null");
            asker.expectNothing();
        }
    }

    @Test
    void whatAClientDoesNotReadIsBoundedAndEachMessageIsDeliveredOrRefused() {
        try (RawStream writer = bound(BROKER, null, "r");
                RawStream stalled = bound(BROKER, null, "r")) {
            String message =
                    "<message id='%d' to='" + stalled.jid + "'><body>" + "x".repeat(100_000) + "</body></message>";
            int taken = 0;
            Xml answer = writer.ask(message.formatted(taken) + RawStream.PING);
            while (answer.name().equals("iq") && taken < 1000) {
                answer = writer.ask(message.formatted(++taken) + RawStream.PING);
            }

            assertThat(answer.condition()).isEqualTo("resource-constraint");
            assertThat(answer.get("id")).isEqualTo(Integer.toString(taken));
            for (int id = 0; id < taken; id++) {
                assertThat(stalled.next().get("id")).isEqualTo(Integer.toString(id));
            }
            stalled.expectNothing();
        }
    }

    @Test
    void theOldestOfTooManyOpenQueriesTimesOut() {
        try (RawStream asker = bound(BROKER, null, "r");
                RawStream mute = bound(BROKER, null, "r")) {
            String query = "<iq id='%d' type='get' to='" + mute.jid + "'><q xmlns='urn:q'/></iq>";

            Xml answer = asker.ask(
                    IntStream.rangeClosed(0, 1024).mapToObj(query::formatted).collect(joining()));

            assertThat(answer.get("id") + " " + answer.condition()).isEqualTo("0 remote-server-timeout");
        }
    }
}
