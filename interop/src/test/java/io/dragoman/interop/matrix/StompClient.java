package io.dragoman.interop.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.messaging.simp.stomp.ReactorNettyTcpStompClient;
import org.springframework.messaging.simp.stomp.StompFrameHandler;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring's client, speaking STOMP 1.2. It gives every body a length, so it has to say when one is text. */
final class StompClient implements Client {
    private final ThreadPoolTaskScheduler timers = new ThreadPoolTaskScheduler();
    private final ReactorNettyTcpStompClient client;
    private final StompSession session;
    private final CompletableFuture<Void> error = new CompletableFuture<>();

    StompClient(int port, String user, String password) throws Exception {
        timers.initialize();
        client = new ReactorNettyTcpStompClient(Broker.HOST, port);
        client.setTaskScheduler(timers);
        client.setReceiptTimeLimit(1000 * PATIENCE_SECONDS);
        StompHeaders login = new StompHeaders();
        setIfGiven(login, "login", user);
        setIfGiven(login, "passcode", password);
        CompletableFuture<StompSession> connected = client.connectAsync(login, new StompSessionHandlerAdapter() {
            @Override
            public Type getPayloadType(StompHeaders headers) {
                return byte[].class;
            }

            @Override
            public void handleFrame(StompHeaders headers, Object payload) {
                error.completeExceptionally(new IOException("ERROR: " + headers.getFirst("message")));
            }
        });
        CompletableFuture.anyOf(error, connected).get(PATIENCE_SECONDS, SECONDS);
        session = connected.join();
        session.setAutoReceipt(true);
    }

    @Override
    public String spell(String address) {
        return "/" + address.replace("://", "/");
    }

    @Override
    public void send(String destination, Letter letter) throws Exception {
        StompHeaders headers = new StompHeaders();
        headers.setDestination(destination);
        headers.setAll(letter.properties);
        setIfGiven(headers, "persistent", letter.persistent);
        setIfGiven(headers, "amq-msg-type", letter.body instanceof String ? "text" : null);
        setIfGiven(headers, "content-type", letter.contentType);
        setIfGiven(headers, "priority", letter.priority);
        setIfGiven(headers, "JMSXGroupID", letter.group);
        setIfGiven(headers, "expires", letter.expiresAt);
        setIfGiven(headers, "reply-to", letter.replyTo);
        setIfGiven(headers, "correlation-id", letter.correlation);
        awaitReceipt(session.send(headers, letter.bytes()));
    }

    @Override
    public Inbox subscribe(String destination) throws Exception {
        BlockingQueue<Letter> arrivals = new LinkedBlockingQueue<>();
        awaitReceipt(session.subscribe(destination, new StompFrameHandler() {
            @Override
            public Type getPayloadType(StompHeaders headers) {
                return byte[].class;
            }

            @Override
            public void handleFrame(StompHeaders headers, Object payload) {
                arrivals.add(read(headers, payload == null ? new byte[0] : (byte[]) payload));
            }
        }));
        return Inbox.of(destination, arrivals);
    }

    @Override
    public Inbox subscribeToReplies() throws Exception {
        return subscribe("/temp-queue/" + UUID.randomUUID());
    }

    @Override
    public void close() {
        if (!error.isDone()) {
            session.disconnect();
        }
        client.shutdown();
        timers.shutdown();
    }

    private static void setIfGiven(StompHeaders headers, String name, Object value) {
        if (value != null) {
            headers.set(name, value.toString());
        }
    }

    private void awaitReceipt(StompSession.Receiptable frame) throws Exception {
        CompletableFuture<Void> receipt = new CompletableFuture<>();
        frame.addReceiptTask(() -> receipt.complete(null));
        CompletableFuture.anyOf(error, receipt).get(PATIENCE_SECONDS, SECONDS);
    }

    private static Letter read(StompHeaders headers, byte[] body) {
        boolean text = headers.getFirst("content-length") == null || "text".equals(headers.getFirst("amq-msg-type"));
        Letter letter = new Letter(text ? new String(body, UTF_8) : body);
        letter.properties.putAll(headers.toSingleValueMap());
        letter.whole = headers;
        letter.persistent = "true".equals(headers.getFirst("persistent"));
        letter.contentType = headers.getFirst("content-type");
        letter.priority = Integer.valueOf(headers.getFirst("priority"));
        letter.group = headers.getFirst("JMSXGroupID");
        letter.expiresAt = "0".equals(headers.getFirst("expires")) ? null : Long.valueOf(headers.getFirst("expires"));
        letter.replyTo = headers.getFirst("reply-to");
        letter.correlation = headers.getFirst("correlation-id");
        return letter;
    }
}
