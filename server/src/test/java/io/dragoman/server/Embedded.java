package io.dragoman.server;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Short words for the tests of an embedded broker. */
public final class Embedded {
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private Embedded() {}

    public static Dragoman.Builder inMemory(String toml) {
        return Dragoman.builder().onFreePorts().configurationText(toml + "\n[store]\ntype = 'memory'");
    }

    public static Message text(String address, String text) {
        return Message.to(Address.parse(address)).body(Body.text(text)).build();
    }

    public static ConsumerOptions from(String pattern) {
        return ConsumerOptions.of(AddressPattern.parse(pattern));
    }

    public static Received next(Inbox inbox) throws InterruptedException {
        return inbox.receive(PATIENCE).orElseThrow();
    }

    public static String textOf(Received received) {
        return received.message().body().content().text();
    }

    /** Accepts so many messages, and returns their texts. */
    public static List<String> texts(Inbox inbox, int count) throws InterruptedException {
        List<String> texts = new ArrayList<>();
        while (texts.size() < count) {
            Received received = next(inbox);
            texts.add(textOf(received));
            received.accept();
        }
        return texts;
    }

    /** The first block of code in this language on a page of the manual. */
    public static String documented(String page, String language) throws IOException {
        Matcher block = Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs", page)));
        return block.results().findFirst().orElseThrow().group(1);
    }

    public static <T> T result(CompletionStage<T> stage) throws Exception {
        return stage.toCompletableFuture().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
