package io.dragoman.interop.xmpp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.dragoman.interop.support.Broker;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert;
import org.jivesoftware.smack.AbstractXMPPConnection;
import org.jivesoftware.smack.ConnectionConfiguration;
import org.jivesoftware.smack.ConnectionListener;
import org.jivesoftware.smack.SmackConfiguration;
import org.jivesoftware.smack.XMPPException;
import org.jivesoftware.smack.c2s.ModularXmppClientToServerConnection;
import org.jivesoftware.smack.c2s.ModularXmppClientToServerConnectionConfiguration;
import org.jivesoftware.smack.filter.StanzaTypeFilter;
import org.jivesoftware.smack.packet.Message;
import org.jivesoftware.smack.tcp.XMPPTCPConnection;
import org.jivesoftware.smack.tcp.XMPPTCPConnectionConfiguration;
import org.jivesoftware.smack.websocket.XmppWebSocketTransportModuleDescriptor;
import org.jivesoftware.smackx.muc.MultiUserChat;
import org.jivesoftware.smackx.muc.MultiUserChatManager;
import org.jivesoftware.smackx.ping.PingManager;
import org.jivesoftware.smackx.pubsub.LeafNode;
import org.jivesoftware.smackx.pubsub.PayloadItem;
import org.jivesoftware.smackx.pubsub.PubSubManager;
import org.jivesoftware.smackx.pubsub.SimplePayload;
import org.jxmpp.jid.Jid;
import org.jxmpp.jid.impl.JidCreate;

/** A Smack connection that is logged in, with an inbox of the messages that it is sent. */
public final class Smack implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;

    final AbstractXMPPConnection connection;
    final CompletableFuture<Exception> failure = new CompletableFuture<>();
    private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();

    static {
        SmackConfiguration.setDefaultReplyTimeout(PATIENCE_MILLIS);
    }

    Smack(AbstractXMPPConnection connection) throws Exception {
        this.connection = connection;
        connection.addSyncStanzaListener(stanza -> inbox.add((Message) stanza), StanzaTypeFilter.MESSAGE);
        connection.addConnectionListener(new ConnectionListener() {
            @Override
            public void connectionClosedOnError(Exception cause) {
                failure.complete(cause);
            }
        });
        connection.connect().login();
    }

    public static Smack anonymous(int port) throws Exception {
        return new Smack(new XMPPTCPConnection(
                overTcp(port).performSaslAnonymousAuthentication().build()));
    }

    public static Smack loggedIn(int port, String user, String password) throws Exception {
        return new Smack(new XMPPTCPConnection(
                overTcp(port).setUsernameAndPassword(user, password).build()));
    }

    static Smack as(Broker broker, String user, String resource) throws Exception {
        return new Smack(new XMPPTCPConnection(overTcp(broker.port())
                .setUsernameAndPassword(user, "secret")
                .setResource(resource)
                .build()));
    }

    static XMPPTCPConnectionConfiguration.Builder overTcp(int port) throws Exception {
        return XMPPTCPConnectionConfiguration.builder()
                .setXmppDomain("localhost")
                .setHostAddress(InetAddress.getByName(Broker.HOST))
                .setPort(port)
                .setSecurityMode(ConnectionConfiguration.SecurityMode.disabled);
    }

    static Smack overWebSocket(Broker broker, String user, String resource) throws Exception {
        var configuration = ModularXmppClientToServerConnectionConfiguration.builder()
                .removeAllModules()
                .setXmppDomain("localhost")
                .setUsernameAndPassword(user, "secret")
                .setResource(resource)
                .setSecurityMode(ConnectionConfiguration.SecurityMode.disabled);
        configuration.addModule(XmppWebSocketTransportModuleDescriptor.getBuilder(configuration)
                .explicitlySetWebSocketEndpointAndDiscovery(
                        URI.create("ws://" + Broker.HOST + ":" + broker.port() + "/"), false)
                .disableImplicitWebsocketEndpoint()
                .build());
        return new Smack(new ModularXmppClientToServerConnection(configuration.build()));
    }

    static PayloadItem<SimplePayload> item(String payload) {
        return new PayloadItem<>(new SimplePayload(payload));
    }

    /** The condition with which the broker refuses what the action asks. */
    static String refusalOf(ThrowableAssert.ThrowingCallable action) {
        var refusal = catchThrowableOfType(XMPPException.XMPPErrorException.class, action);
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.getStanzaError().getCondition().toString();
    }

    Jid jid() {
        return connection.getUser();
    }

    PubSubManager pubsub() {
        return PubSubManager.getInstanceFor(connection);
    }

    LeafNode node(String name) throws Exception {
        return pubsub().getOrCreateLeafNode(name);
    }

    public Smack subscribe(String node) throws Exception {
        node(node).subscribe(jid());
        return this;
    }

    void publish(String node, String... bodies) throws Exception {
        for (String body : bodies) {
            publishItem(node, RawStream.envelope(body));
        }
    }

    /** Does not look the node up first, which may be someone else's temporary destination. */
    public void publishItem(String node, String payload) throws Exception {
        pubsub().tryToPublishAndPossibleAutoCreate(node, item(payload));
    }

    MultiUserChat room(String name) throws Exception {
        return MultiUserChatManager.getInstanceFor(connection)
                .getMultiUserChat(JidCreate.entityBareFrom(name + "@topics.localhost"));
    }

    void ping() throws Exception {
        assertThat(PingManager.getInstanceFor(connection).pingMyServer(false, PATIENCE_MILLIS))
                .isTrue();
    }

    public Xml next() throws InterruptedException {
        Message message = inbox.poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        assertThat(message).as("a message for %s", jid()).isNotNull();
        return Xml.parse(message.toXML().toString());
    }

    List<String> bodies(int count) throws InterruptedException {
        List<String> bodies = new ArrayList<>();
        while (bodies.size() < count) {
            bodies.add(next().body());
        }
        return bodies;
    }

    int waiting() {
        return inbox.size();
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
