package io.dragoman.server.datagram;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.netty.util.concurrent.MockTicker;
import io.netty.util.concurrent.Ticker;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ChallengesTest {
    private static final InetSocketAddress PEER = new InetSocketAddress("127.0.0.1", 1000);

    private final MockTicker clock = Ticker.newMockTicker();
    private final Challenges challenges = new Challenges(clock);

    @Test
    void aChallengeProvesOnlyItsOwnAddressToItsOwnPort() {
        Bytes challenge = challenges.issue(PEER);

        assertThat(challenges.accepts(PEER, challenge)).isTrue();
        assertThat(challenges.accepts(PEER, challenge.slice(0, 7))).isFalse();
        assertThat(challenges.accepts(PEER, null)).isFalse();
        assertThat(challenges.accepts(new InetSocketAddress("127.0.0.1", 1001), challenge))
                .isFalse();
        assertThat(challenges.accepts(new InetSocketAddress("127.0.0.2", 1000), challenge))
                .isFalse();
        assertThat(new Challenges(clock).accepts(PEER, challenge)).isFalse();
    }

    @Test
    void itLastsForAtLeastOnePeriodAndAtMostTwo() {
        Bytes challenge = challenges.issue(PEER);
        clock.advance(2 * Challenges.PERIOD.toNanos() - 1, TimeUnit.NANOSECONDS);
        assertThat(challenges.accepts(PEER, challenge)).isTrue();

        clock.advance(1, TimeUnit.NANOSECONDS);
        assertThat(challenges.accepts(PEER, challenge)).isFalse();
    }
}
