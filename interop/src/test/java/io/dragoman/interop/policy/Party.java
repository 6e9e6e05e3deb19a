package io.dragoman.interop.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.matrix.Speaker.Language;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** A real client of any protocol, connected through a {@link Valve}. */
final class Party {
    final Valve valve;
    private final Language language;
    private final Speaker speaker;
    private boolean gone;

    /** The texts that one subscription is given. */
    record Texts(Callable<String> source) {
        String next() throws Exception {
            return source.call();
        }

        List<String> next(int count) throws Exception {
            List<String> texts = new ArrayList<>();
            while (texts.size() < count) {
                texts.add(next());
            }
            return texts;
        }
    }

    Party(Broker broker, Language language) throws Exception {
        this.language = language;
        valve = new Valve(broker);
        speaker = new Speaker(language, valve.port());
    }

    void send(String address, String... texts) throws Exception {
        send(address, Map.of(), texts);
    }

    void send(String address, Map<String, String> properties, String... texts) throws Exception {
        for (String text : texts) {
            speaker.send(address, text, properties);
        }
    }

    /** Returns once the message is on its way to the broker. The result completes when the library is answered. */
    CompletableFuture<Void> startSending(String address, Map<String, String> properties, String text) {
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        Valve.inBackground(() -> {
            try {
                send(address, properties, text);
                confirmed.complete(null);
            } catch (Exception refused) {
                confirmed.completeExceptionally(refused);
            }
        });
        await().until(() -> valve.clientSaid(text));
        return confirmed;
    }

    /** A protocol says no with an answer or by hanging up, and gives the reason if it has a place for one. */
    void expectRefusal(String address, Map<String, String> properties, String reason) {
        CompletableFuture<Void> confirmed = startSending(address, properties, "unwanted");
        await().until(() -> confirmed.isDone() || valve.hasHungUp());
        assertThat(confirmed.isDone() && !confirmed.isCompletedExceptionally())
                .as("confirmed")
                .isFalse();
        expectToHear(reason);
    }

    void expectToHear(String regex) {
        await().until(() -> language.hasProperties() ? valve.brokerSaid(regex) : valve.hasHungUp());
    }

    Texts subscribe(String address) throws Exception {
        return new Texts(speaker.subscribe(address));
    }

    /** Says goodbye. After a broken connection some libraries wait long for an answer, so then this does not. */
    void leave() {
        if (gone) {
            return;
        }
        gone = true;
        valve.allow(Long.MAX_VALUE);
        if (valve.hasHungUp()) {
            Valve.inBackground(this::close);
        } else {
            close();
        }
    }

    private void close() {
        try (valve) {
            speaker.close();
        } catch (Exception thrownOut) {
            // Some libraries refuse to close a connection that has ended.
        }
    }
}
