package io.dragoman.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what an operator would see of a queue. */
final class AdminPort {
    private AdminPort() {}

    /** It is 0 if there is no such queue. */
    static long count(Rig rig, Address queue, String figure) throws IOException {
        InetSocketAddress admin = rig.broker.dragoman().adminAddress();
        URI uri = URI.create("http://127.0.0.1:" + admin.getPort() + "/api/v1/queues/" + queue.name());
        HttpURLConnection request = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        request.setReadTimeout(Math.toIntExact(TimeUnit.MINUTES.toMillis(1)));
        byte[] login = (Rig.USER + ":" + rig.password).getBytes(UTF_8);
        request.setRequestProperty(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        if (request.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND) {
            request.disconnect();
            return 0;
        }
        try (InputStream body = request.getInputStream()) {
            String json = new String(body.readAllBytes(), UTF_8);
            Matcher number = Pattern.compile("\"" + figure + "\":\\s*(\\d+)").matcher(json);
            if (!number.find()) {
                throw new IOException("there is no " + figure + " in " + json);
            }
            return Long.parseLong(number.group(1));
        }
    }
}
