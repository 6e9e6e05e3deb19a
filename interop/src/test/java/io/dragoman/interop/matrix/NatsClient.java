package io.dragoman.interop.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.interop.support.Broker;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.Subscription;
import io.nats.client.impl.Headers;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The NATS project's Java client. Its headers are ASCII, so other text goes as an encoded word. */
final class NatsClient implements Client {
    private static final Duration PATIENCE = Duration.ofSeconds(PATIENCE_SECONDS);
    private static final Pattern ENCODED_WORD = Pattern.compile("=\\?UTF-8\\?B\\?(.*)\\?=");

    private final Connection connection;

    NatsClient(int port, String user, String password) throws Exception {
        Options.Builder options = Options.builder()
                .server("nats://" + Broker.HOST + ":" + port)
                .connectionTimeout(PATIENCE)
                .supportUTF8Subjects()
                .noReconnect();
        connection = Nats.connect((user == null ? options : options.userInfo(user, password)).build());
    }

    @Override
    public String spell(String address) {
        return address.replace("topic://", "").replace("queue://", "$queue.");
    }

    @Override
    public void send(String destination, Letter letter) throws Exception {
        Headers headers = new Headers();
        letter.properties.forEach((name, value) -> addIfGiven(headers, name, value));
        addIfGiven(headers, "dragoman_persistent", letter.persistent);
        addIfGiven(headers, "dragoman_body", letter.body instanceof String ? "text" : null);
        addIfGiven(headers, "Content-Type", letter.contentType);
        addIfGiven(headers, "dragoman_priority", letter.priority);
        addIfGiven(headers, "JMSXGroupID", letter.group);
        addIfGiven(headers, "dragoman_expires", letter.expiresAt);
        addIfGiven(headers, "Correlation-Id", letter.correlation);
        connection.publish(destination, letter.replyTo, headers, letter.bytes());
        connection.flush(PATIENCE);
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        Subscription subscription = connection.subscribe(destination);
        connection.flush(PATIENCE);
        return new Inbox(destination, () -> {
            Message message = subscription.nextMessage(PATIENCE);
            return message == null ? null : read(message);
        });
    }

    @Override
    public Inbox subscribeToReplies() throws Exception {
        return subscribe(connection.createInbox());
    }

    @Override
    public void close() throws InterruptedException {
        connection.close();
    }

    private static Letter read(Message message) {
        Map<String, String> given = new HashMap<>();
        if (message.hasHeaders()) {
            message.getHeaders().forEach((name, values) -> given.put(decode(name), decode(values.get(0))));
        }
        boolean textualType = given.getOrDefault("Content-Type", "").startsWith("text/");
        boolean text = given.getOrDefault("dragoman_body", textualType ? "text" : "bytes")
                .equals("text");
        Letter letter = new Letter(text ? new String(message.getData(), UTF_8) : message.getData());
        letter.properties.putAll(given);
        letter.whole = message.hasHeaders() ? message.getHeaders().entrySet() : null;
        letter.contentType = given.get("Content-Type");
        letter.priority =
                given.containsKey("dragoman_priority") ? Integer.valueOf(given.get("dragoman_priority")) : null;
        letter.group = given.get("JMSXGroupID");
        letter.expiresAt = given.containsKey("dragoman_expires") ? Long.valueOf(given.get("dragoman_expires")) : null;
        letter.replyTo = message.getReplyTo();
        letter.correlation = given.get("Correlation-Id");
        return letter;
    }

    private static void addIfGiven(Headers headers, String name, Object value) {
        if (value != null) {
            headers.add(encode(name), encode(value.toString()));
        }
    }

    private static String encode(String text) {
        return text.matches("[!-~]*")
                ? text
                : "=?UTF-8?B?" + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) + "?=";
    }

    private static String decode(String text) {
        Matcher word = ENCODED_WORD.matcher(text);
        return word.matches() ? new String(Base64.getDecoder().decode(word.group(1)), UTF_8) : text;
    }
}
