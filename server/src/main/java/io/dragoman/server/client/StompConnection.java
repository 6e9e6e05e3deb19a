package io.dragoman.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A logged-in STOMP 1.2 connection on a blocking socket. Of the protocols that carry every field, STOMP has by far the
 * smallest client. One thread may read while another writes, and any may close it.
 */
final class StompConnection implements AutoCloseable {
    private static final int LOGIN_TIMEOUT_MILLIS = 30_000;

    private final Endpoint endpoint;
    private final Socket socket;
    private final FrameInput input;
    private final OutputStream output;

    private StompConnection(Endpoint endpoint, Socket socket) throws IOException {
        this.endpoint = endpoint;
        this.socket = socket;
        socket.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), Endpoint.CONNECT_TIMEOUT_MILLIS);
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(LOGIN_TIMEOUT_MILLIS);
        SSLContext tls = endpoint.tls();
        Socket top = tls == null ? socket : secured(tls);
        input = new FrameInput(top.getInputStream());
        output = new BufferedOutputStream(top.getOutputStream(), 32 << 10);
    }

    static StompConnection open(Endpoint endpoint) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        StompConnection connection;
        Frame answer;
        try {
            connection = new StompConnection(endpoint, socket);
            connection.send("CONNECT\naccept-version:1.2\n"
                    + unescapedLine("host", endpoint.host())
                    + unescapedLine("login", endpoint.user())
                    + unescapedLine("passcode", endpoint.password()));
            answer = connection.input.next();
        } catch (IOException unreachable) {
            boolean answered = socket.isConnected();
            socket.close();
            throw new UnreachableException(
                    endpoint,
                    unreachable,
                    answered
                            ? "The listener must serve stomp, and --tls and --ca must suit it."
                            : "Start it, or name a listener with --broker.");
        }
        if (!answer.is("CONNECTED")) {
            socket.close();
            throw connection.refusal(answer);
        }
        return connection;
    }

    /** Sends a frame without a body at once. */
    void send(String head) throws IOException {
        try {
            output.write((head + "\n\0").getBytes(UTF_8));
            output.flush();
        } catch (IOException broken) {
            throw lost(broken);
        }
    }

    /** For frames that the caller writes whole, and flushes. */
    OutputStream output() {
        return output;
    }

    boolean hasBuffered() {
        return input.hasBuffered();
    }

    /** How long {@link #poll} waits for more bytes. */
    void patience(long millis) throws IOException {
        socket.setSoTimeout((int) Math.min(millis, Integer.MAX_VALUE));
    }

    /** The next frame, or null if patience ran out. An ERROR is thrown. */
    @Nullable
    Frame poll() throws IOException {
        Frame frame;
        try {
            frame = input.next();
        } catch (SocketTimeoutException silence) {
            return null;
        } catch (IOException broken) {
            throw lost(broken);
        }
        if (frame.is("ERROR")) {
            throw refusal(frame);
        }
        return frame;
    }

    /** Returns once the broker has stored all that it was told. Messages that still come are left to it. */
    void disconnect() throws IOException {
        patience(LOGIN_TIMEOUT_MILLIS);
        send("DISCONNECT\nreceipt:last\n");
        Frame frame;
        do {
            frame = poll();
            if (frame == null) {
                throw lost(new SocketTimeoutException());
            }
        } while (!frame.is("RECEIPT") || !"last".equals(frame.header("receipt-id")));
    }

    /** Closes the socket below any TLS, whose own close would wait for a blocked writer. */
    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Socket secured(SSLContext tls) throws IOException {
        SSLSocket secured =
                (SSLSocket) tls.getSocketFactory().createSocket(socket, endpoint.host(), endpoint.port(), true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        secured.startHandshake();
        return secured;
    }

    private IOException refusal(Frame error) {
        return new IOException("the broker at " + endpoint + " refused: " + error.header("message"));
    }

    private IOException lost(IOException cause) {
        return new IOException("lost the broker at " + endpoint + ": " + UnreachableException.describe(cause), cause);
    }

    private static String unescapedLine(String name, @Nullable String value) {
        return value == null ? "" : name + ":" + value + "\n";
    }
}
