package io.dragoman.interop.store;

import io.dragoman.interop.support.Broker;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code kill -9} under load, as many times as {@code -Ddragoman.kills} says. */
class KillTest {
    private static final int ROUNDS = Integer.getInteger("dragoman.kills", 3);

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void whatTheClientsWereToldHoldsAfterEveryKill() throws InterruptedException {
        Random random = new Random(9);
        try (Broker broker = Setups.quick("[store]\nsegment_size = '64KB'")) {
            MixedLoad load = new MixedLoad(broker);
            for (int round = 0; round < ROUNDS; round++) {
                broker.start();
                load.start();
                load.awaitProgress(1 + random.nextInt(20));
                load.killBroker();
            }
            broker.start();
            System.out.println(ROUNDS + " kills, " + load.audit() + " confirmed messages, none lost");
        }
    }
}
