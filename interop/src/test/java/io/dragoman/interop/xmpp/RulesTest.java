package io.dragoman.interop.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import org.jivesoftware.smack.packet.StanzaBuilder;
import org.jivesoftware.smackx.disco.ServiceDiscoveryManager;
import org.jivesoftware.smackx.disco.packet.DiscoverItems;
import org.jivesoftware.smackx.muc.MultiUserChat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.jxmpp.jid.impl.JidCreate;
import org.jxmpp.jid.parts.Resourcepart;

/** What XMPP clients pass to each other without the kernel is held to the rules too. */
class RulesTest {
    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[auth.rule]]
            role = "anonymous"
            allow = ["receive"]
            match = "topic://news"
            [[auth.rule]]
            role = "anonymous"
            allow = ["send"]
            match = ["topic://in", "topic://$chat.desk"]
            [[route]]
            from = "topic://in"
            to = "queue://hidden"
            """);

    @Test
    void aRoomTakesOneRightToJoinAndAnotherToWhisper() throws Exception {
        try (Smack ann = Smack.as(BROKER, "ann", "r")) {
            Resourcepart nickname = Resourcepart.from("ann");
            assertThat(Smack.refusalOf(() -> ann.room("secret").join(nickname))).isEqualTo("forbidden");
            MultiUserChat news = ann.room("news");
            news.join(nickname);
            ann.next(); // The subject.
            say(ann, "news@topics.localhost/ann");
            assertThat(ann.next().all("forbidden")).hasSize(1);
        }
    }

    @Test
    void anAccountIsReachedOnlyByThoseWhoMaySendToIt() throws Exception {
        try (Smack ann = Smack.as(BROKER, "ann", "r");
                Smack desk = Smack.as(BROKER, "desk", "r")) {
            say(desk, "ann@localhost/r");
            assertThat(desk.next().all("forbidden")).hasSize(1);
            say(ann, "desk@localhost/r");
            assertThat(desk.next().body()).isEqualTo("hello");
        }
    }

    @Test
    void theListOfNodesLeavesOutThoseWithoutARight() throws Exception {
        try (Smack ann = Smack.as(BROKER, "ann", "r")) {
            ann.publish("topic://in", "routed");
            assertThat(BROKER.admin("/api/v1/queues/hidden").get("depth").asInt())
                    .isEqualTo(1);
            DiscoverItems nodes = ServiceDiscoveryManager.getInstanceFor(ann.connection)
                    .discoverItems(JidCreate.from("pubsub.localhost"));
            assertThat(nodes.getItems())
                    .extracting(DiscoverItems.Item::getNode)
                    .contains("topic://in")
                    .doesNotContain("queue://hidden");
        }
    }

    private static void say(Smack from, String to) throws Exception {
        from.connection.sendStanza(
                StanzaBuilder.buildMessage().to(to).setBody("hello").build());
    }
}
