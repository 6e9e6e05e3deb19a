package io.dragoman.server;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Short words for the tests of an embedded broker. */
final class Embedded {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private Embedded() {}

    static Dragoman.Builder inMemory(String toml) {
        return Dragoman.builder().onFreePorts().configurationText(toml + "\n[store]\ntype = 'memory'");
    }

    static Message text(String address, String text) {
        return Message.to(Address.parse(address)).body(Body.text(text)).build();
    }

    static ConsumerOptions from(String pattern) {
        return ConsumerOptions.of(AddressPattern.parse(pattern));
    }

    static Received next(Inbox inbox) throws InterruptedException {
        return inbox.receive(PATIENCE).orElseThrow();
    }

    static String textOf(Received received) {
        return received.message().body().content().text();
    }

    /** Accepts so many messages, and returns their texts. */
    static List<String> texts(Inbox inbox, int count) throws InterruptedException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            Received received = next(inbox);
            texts.add(textOf(received));
            received.accept();
        }
        return texts;
    }

    static <T> T result(CompletionStage<T> stage) throws Exception {
        return stage.toCompletableFuture().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
