package io.dragoman.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Requests to an admin port, from any thread. The JDK's older client serves, because it starts much faster. */
public final class AdminConnection {
    private static final int ANSWER_TIMEOUT_MILLIS = 30_000;
    private static final int MAX_ANSWER_BYTES = 256 << 20;

    private final Endpoint endpoint;

    /** One for all requests, since a connection is kept open only for the same factory. */
    private final @Nullable SSLSocketFactory tls;

    /** An HTTP status, and the body as text. */
    public record Answer(int status, String body) {}

    public AdminConnection(Endpoint endpoint) {
        this.endpoint = endpoint;
        tls = endpoint.tls() == null ? null : endpoint.tls().getSocketFactory();
    }

    /** Gives the answer whatever its status. The target is an encoded path and query. */
    public Answer request(String method, String target, @Nullable String json) throws UnreachableException {
        try {
            HttpURLConnection http = open(target);
            http.setRequestMethod(method);
            if (json != null) {
                http.setRequestProperty("Content-Type", "application/json");
                http.setDoOutput(true);
                try (OutputStream body = http.getOutputStream()) {
                    body.write(json.getBytes(UTF_8));
                }
            }
            int status = http.getResponseCode();
            try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                return new Answer(status, body == null ? "" : new String(body.readNBytes(MAX_ANSWER_BYTES), UTF_8));
            }
        } catch (ConnectException nobodyThere) {
            throw new UnreachableException(endpoint, nobodyThere, "Start it, or name its admin port with --admin.");
        } catch (IOException unreachable) {
            throw new UnreachableException(
                    endpoint, unreachable, "It must be an admin port, and --tls and --ca must suit it.");
        }
    }

    private HttpURLConnection open(String target) throws IOException {
        URI uri = URI.create((tls == null ? "http://" : "https://") + endpoint + target);
        HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        if (tls != null && http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls);
        }
        http.setConnectTimeout(Endpoint.CONNECT_TIMEOUT_MILLIS);
        http.setReadTimeout(ANSWER_TIMEOUT_MILLIS);
        http.setInstanceFollowRedirects(false);
        http.setRequestProperty("Accept", "application/json");
        if (endpoint.user() != null) {
            String login = endpoint.user() + ":" + Objects.requireNonNullElse(endpoint.password(), "");
            http.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return http;
    }
}
