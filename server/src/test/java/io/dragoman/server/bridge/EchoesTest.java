package io.dragoman.server.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EchoesTest {
    private final Echoes echoes = new Echoes();

    @Test
    void eachSendCancelsOneArrivalLikeIt() {
        echoes.expect(message("a", "on"), 0);
        echoes.expect(message("a", "on"), 0);

        assertThat(echoes.isOne(message("b", "on"), 0)).isFalse();
        assertThat(echoes.isOne(message("a", "off"), 0)).isFalse();
        assertThat(Stream.generate(() -> echoes.isOne(message("a", "on"), 0)).limit(3))
                .containsExactly(true, true, false);
    }

    @Test
    void anEchoThatNeverCameCancelsNothingLater() {
        echoes.expect(message("a", "1"), 0);
        echoes.expect(message("a", "2"), 0);

        assertThat(echoes.isOne(message("a", "1"), Echoes.PATIENCE_MILLIS)).isTrue();
        assertThat(echoes.isOne(message("a", "2"), Echoes.PATIENCE_MILLIS + 1)).isFalse();
    }

    private static Message message(String topic, String text) {
        return Message.to(Address.topic(topic)).body(Body.text(text)).build();
    }
}
