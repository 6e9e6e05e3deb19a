package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.xmpp.XmppProtocol;
import java.util.List;
import java.util.stream.Stream;

final class XmppScript implements Script {
    private static final String PUBSUB = "http://jabber.org/protocol/pubsub";
    private static final String SUBSCRIBE = pubsub("set", "", "<subscribe node='queue://q' jid='u@localhost/r'/>");

    private static final String PUBLISHING = SUBSCRIBE
            + "<enable xmlns='urn:xmpp:sm:3'/>"
            + pubsub("set", "", """
                    <publish node='a.b'><item id='i'><message xmlns='urn:dragoman:0' encoding='base64' priority='7' \
                    ttl='9' reply-to='queue://r' correlation-id='c' content-type='a/b'><property name='k'>v</property>\
                    <body>AAE=</body></message></item>\
                    <item><p:x xmlns:p='urn:p' p:a='&lt;'>é<![CDATA[<]]>&#65;</p:x></item></publish>""")
            + "<r xmlns='urn:xmpp:sm:3'/><a xmlns='urn:xmpp:sm:3' h='1'/>"
            + pubsub("set", "", "<unsubscribe node='queue://q' jid='u@localhost/r'/>");

    private static final String NODES = pubsub("set", "", "<create node='n'/><configure/>")
            + pubsub("get", "", "<items node='n' max_items='2'/>")
            + pubsub("get", "", "<subscriptions/>")
            + pubsub("set", "", "<retract node='n'><item id='i'/></retract>")
            + pubsub("set", "#owner", "<delete node='n'/>")
            + """
            <iq type='get' id='d' to='pubsub.localhost'><query xmlns='http://jabber.org/protocol/disco#items'>\
            <set xmlns='http://jabber.org/protocol/rsm'><max>5</max><after>a</after></set></query></iq>\
            <iq type='get' id='e' to='localhost'><query xmlns='http://jabber.org/protocol/disco#info'/></iq>""";

    private static final String ROOMS = """
            <presence to='a@topics.localhost/n'><x xmlns='http://jabber.org/protocol/muc'><history maxstanzas='2'/></x>\
            </presence><message type='groupchat' id='m' to='a@topics.localhost'><body>hi</body></message>\
            <message type='chat' to='a@topics.localhost/n'><body>psst</body></message>\
            <presence type='unavailable' to='a@topics.localhost/n'/>""";

    private static final String CHAT = """
            <presence><priority>1</priority></presence><message to='u@localhost' type='chat'><body>x</body></message>\
            <iq type='get' id='p' to='u@localhost/r'><ping xmlns='urn:xmpp:ping'/></iq>\
            <iq type='result' id='p' to='u@localhost/r'/><iq type='get' id='r'><query xmlns='jabber:iq:roster'/></iq>""";

    @Override
    public Protocol protocol() {
        return new XmppProtocol();
    }

    @Override
    public byte[] receiver() {
        return (login(false) + SUBSCRIBE).getBytes(UTF_8);
    }

    @Override
    public byte[] receiverOverWebSocket() {
        return (login(true) + SUBSCRIBE)
                .replace("<iq ", "<iq xmlns='jabber:client' ")
                .getBytes(UTF_8);
    }

    @Override
    public List<byte[]> conversations() {
        return Stream.of(PUBLISHING, NODES, ROOMS, CHAT)
                .map(stanzas -> (login(false) + stanzas + "</stream:stream>").getBytes(UTF_8))
                .toList();
    }

    @Override
    public List<String> words() {
        return List.of(
                ("ANONYMOUS <abort/> <response/> <resume/> <starttls/> <purge/> <options/> <affiliations/> <default/>"
                                + " <publish-options/> <subject/> <error/> <destroy/> <headers/> type='error' type='probe'"
                                + " type='subscribe' type='headline' since='2000-01-01T00:00:00Z' seconds='1' maxchars='1'"
                                + " retain='true' xml:lang='x' xmlns='' xmlns:a='b' &#x10FFFF; &amp; <![CDATA[ ]]> <!-- <?xml"
                                + " topic:// queue:// $temp. \\20 @topics.localhost urn:ietf:params:xml:ns:xmpp-session"
                                + " urn:ietf:params:xml:ns:xmpp-tls jabber:x:data #owner #user 4294967296 -1")
                        .split(" "));
    }

    private static String login(boolean framed) {
        String open = framed
                ? "<open xmlns='urn:ietf:params:xml:ns:xmpp-framing' to='localhost' version='1.0'/>"
                : "<stream:stream xmlns='jabber:client' xmlns:stream='http://etherx.jabber.org/streams' version='1.0'>";
        return open + "<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='PLAIN'>AHUAcA==</auth>" + open
                + "<iq type='set' id='b'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'><resource>r</resource></bind></iq>";
    }

    private static String pubsub(String type, String part, String request) {
        return "<iq type='%s' id='1' to='pubsub.localhost'><pubsub xmlns='%s%s'>%s</pubsub></iq>"
                .formatted(type, PUBSUB, part, request);
    }
}
