package io.dragoman.api.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PrefetchTest {
    private final List<Object> totals = new ArrayList<>();
    private final List<Object> settlements = new ArrayList<>();
    private final Consumer consumer = recording(Consumer.class, totals);
    private final Delivery delivery = recording(Delivery.class, settlements);

    @Test
    void aSmallOneGrantsAfterEachSettlementUntilItIsStopped() {
        Prefetch prefetch = new Prefetch(consumer, 1);
        prefetch.settle(delivery, Settlement.FAIL);
        prefetch.stop();
        prefetch.settle(delivery, Settlement.ACCEPT);

        assertThat(totals).containsExactly(1L, 2L);
        assertThat(settlements).containsExactly(Settlement.FAIL, Settlement.ACCEPT);
    }

    @Test
    void aLargeOneGrantsInStepsOrWhenAsked() {
        Prefetch prefetch = new Prefetch(consumer, 80);
        for (int i = 0; i < 11; i++) {
            prefetch.settle(delivery, Settlement.ACCEPT);
        }
        assertThat(totals).containsExactly(80L, 91L);

        assertThat(prefetch.noteRoom()).isTrue();
        assertThat(prefetch.noteRoom()).isFalse();
        prefetch.grant();
        prefetch.grant();
        assertThat(totals).containsExactly(80L, 91L, 93L);
    }

    private <T> T recording(Class<T> type, List<Object> firstArguments) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> firstArguments.add(arguments[0])));
    }
}
