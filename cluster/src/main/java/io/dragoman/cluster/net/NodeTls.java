package io.dragoman.cluster.net;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.security.PrivateKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Mutual TLS between nodes. A certificate must come from the cluster's authority, and name its node. */
public final class NodeTls {
    private static final int DNS_NAME = 2;

    private final SslContext accepting;
    private final SslContext dialing;

    public NodeTls(PrivateKey key, List<X509Certificate> chain, List<X509Certificate> authorities) throws SSLException {
        accepting = SslContextBuilder.forServer(key, chain)
                .trustManager(authorities)
                .clientAuth(ClientAuth.REQUIRE)
                .protocols("TLSv1.3")
                .build();
        // The node's name is checked in place of its host's, which a proxy or a move may change.
        dialing = SslContextBuilder.forClient()
                .keyManager(key, chain)
                .trustManager(authorities)
                .endpointIdentificationAlgorithm(null)
                .protocols("TLSv1.3")
                .build();
    }

    /** Whether a certificate has this as its common name, or as one of its DNS names. */
    public static boolean names(X509Certificate certificate, String node) {
        try {
            Collection<List<?>> others = certificate.getSubjectAlternativeNames();
            return new LdapName(certificate.getSubjectX500Principal().getName())
                            .getRdns().stream()
                                    .anyMatch(part ->
                                            part.getType().equalsIgnoreCase("CN") && node.equals(part.getValue()))
                    || (others != null && others.contains(List.of(DNS_NAME, node)));
        } catch (CertificateParsingException | InvalidNameException unreadable) {
            return false;
        }
    }

    SslHandler newHandler(Channel channel, boolean dialed) {
        return (dialed ? dialing : accepting).newHandler(channel.alloc());
    }

    /** Why the other end of a channel cannot be this node; null if it can. */
    static @Nullable String objectionTo(Channel channel, String node) {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls == null) {
            return null;
        }
        try {
            X509Certificate shown = (X509Certificate) tls.engine().getSession().getPeerCertificates()[0];
            return names(shown, node)
                    ? null
                    : "the certificate of " + shown.getSubjectX500Principal() + " does not name the node " + node;
        } catch (SSLPeerUnverifiedException none) {
            return node + " showed no certificate";
        }
    }
}
