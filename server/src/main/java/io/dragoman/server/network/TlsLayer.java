package io.dragoman.server.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.security.Principal;
import java.security.cert.CertificateException;
import java.util.regex.Pattern;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * The handler next to the socket on a listener with TLS. It puts Netty's {@link SslHandler} between itself and the
 * {@link Gate}, when the client opens with a handshake or when the plugin asks, and there is no way back. Confined to
 * the connection's event loop.
 */
final class TlsLayer extends ChannelDuplexHandler {
    private static final int HANDSHAKE_RECORD = 0x16;
    private static final Pattern NO_CERTIFICATE =
            Pattern.compile("PEER_DID_NOT_RETURN_A_CERTIFICATE|Empty client certificate chain");

    private final ChannelPipeline pipeline;
    private final Certificates certificates;
    private final OpenConnection entry;
    private boolean sawFirstByte;
    private @Nullable SslHandler encryption;
    private @Nullable ChannelFuture farewell;

    TlsLayer(ChannelPipeline pipeline, Certificates certificates, OpenConnection entry) {
        this.pipeline = pipeline;
        this.certificates = certificates;
        this.entry = entry;
    }

    /** A failure in words for the log. Netty's own for plain text may quote it, password and all. */
    static String describe(SSLException failure) {
        if (failure instanceof NotSslRecordException) {
            return "it sent plain text where TLS was due";
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException refused) {
                return "TLS failed: its certificate is not valid under client_ca: " + refused.getMessage();
            }
        }
        String words = String.valueOf(failure.getMessage());
        if (NO_CERTIFICATE.matcher(words).find()) {
            return "TLS failed: it showed no certificate from client_ca";
        }
        // The engine's own words for the commonest case can be as far off as BAD_PACKET_LENGTH.
        return failure instanceof SSLHandshakeException
                ? "TLS failed: " + words + ". The client may not trust the certificate."
                : "TLS failed: " + words;
    }

    boolean started() {
        return encryption != null;
    }

    /** All that is read or written from now on is encrypted. */
    void start() {
        encryption = certificates.newHandler(pipeline.channel().alloc());
        encryption.setHandshakeTimeoutMillis(0); // The connection's own limit covers it.
        pipeline.addAfter(pipeline.context(this).name(), "encryption", encryption);
        entry.becameEncrypted();
    }

    /** The most specific common name of the client's verified certificate. Null if there is no such name. */
    @Nullable
    String certificateName() {
        if (encryption == null) {
            return null;
        }
        try {
            Principal subject = encryption.engine().getSession().getPeerPrincipal();
            String name = null;
            for (Rdn part : new LdapName(subject.getName()).getRdns()) {
                Attribute common = part.toAttributes().get("CN");
                name = common != null && common.get() instanceof String text && !text.isEmpty() ? text : name;
            }
            return name;
        } catch (SSLPeerUnverifiedException | NamingException none) {
            return null;
        }
    }

    /** Tells the client that no more follows, so that it can tell the end from a cut, and then goes on. */
    void endOutput(Runnable then) {
        if (farewell == null) {
            farewell = encryption != null && encryption.handshakeFuture().isSuccess()
                    ? encryption.closeOutbound()
                    : pipeline.newSucceededFuture();
        }
        farewell.addListener(sent -> then.run());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (farewell != null) { // The gate would drop it, so it is not worth decrypting.
            ReferenceCountUtil.release(message);
            return;
        }
        if (!sawFirstByte && !started() && message instanceof ByteBuf bytes && bytes.isReadable()) {
            sawFirstByte = true;
            if (bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD) {
                start();
            }
        }
        context.fireChannelRead(message);
    }

    /**
     * The encryption has given up. Only the gate may close the socket, as input may be waiting there. It hears in a
     * task, so that the cause, which is thrown next, reaches it first.
     */
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        context.executor().execute(Gate.of(context)::endInput);
        context.channel().closeFuture().addListener(closed -> promise.trySuccess());
    }
}
