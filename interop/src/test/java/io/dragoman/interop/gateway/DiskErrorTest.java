package io.dragoman.interop.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.support.Broker;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DiskErrorTest {
    private static final int LIMIT_BYTES = 8 << 20;
    private static final int ULIMIT_BLOCK_BYTES = 512;

    /** With a limit on the size of files, the system refuses any write that reaches past it. */
    @RegisterExtension
    final Broker broker = Gateway.broker()
            .wrapper("sh", "-c", "ulimit -f " + LIMIT_BYTES / ULIMIT_BLOCK_BYTES + " && LC_ALL=C exec \"$@\"", "sh")
            .withoutLeakDetection();

    @Test
    void aFailedWriteConfirmsNothingAndEndsTheBrokerWithItsReason() {
        int confirmed;
        try (Pipeline device = new Pipeline(broker)) {
            assertThatThrownBy(() -> device.publish(2 * LIMIT_BYTES / Pipeline.BODY_BYTES))
                    .isInstanceOf(UncheckedIOException.class);
            confirmed = device.confirmed();
        }

        assertThat(broker.awaitExit()).isNotZero();
        assertThat(broker.log().lines())
                .last()
                .asString()
                .contains(broker.data().toString(), "File too large");
        assertThat(confirmed).isPositive();
        broker.wrapper().start();
        try (Pipeline consumer = new Pipeline(broker)) {
            consumer.expect(confirmed);
        }
    }
}
