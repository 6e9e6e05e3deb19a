package io.dragoman.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.admin.jmx.Beans;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionOptions;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class BeansTest {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    @Test
    void twoBrokersKeepTheirOwnBeansAndTakeThemAlong() throws Exception {
        try (TestBroker first = new TestBroker();
                TestBroker second = new TestBroker();
                Beans firstBeans = new Beans(first.kernel.inspector(), "first");
                Beans secondBeans = new Beans(second.kernel.inspector(), "second")) {
            String awkward = "a,b=\"*\n";
            first.await(first.kernel
                    .mailroom()
                    .send(Message.to(Address.queue(awkward)).build()));
            second.await(second.kernel.inspector().create(Address.queue(awkward)));
            refresh(first, firstBeans);
            refresh(second, secondBeans);
            String queue = ",type=Queue,name=" + ObjectName.quote(awkward);
            assertThat(read(first, "io.dragoman:broker=\"first\"" + queue, "Depth"))
                    .isEqualTo(1L);
            assertThat(read(second, "io.dragoman:broker=\"second\"" + queue, "Depth"))
                    .isEqualTo(0L);
        }
        assertThat(names("io.dragoman:*")).isEmpty();
    }

    @Test
    void aSubscriptionShowsWhatWaitsAndOnlySoManyQueuesHaveBeans() throws Exception {
        try (TestBroker broker = new TestBroker();
                Beans beans = new Beans(broker.kernel.inspector(), "only")) {
            Session session = broker.connect(SessionOptions.of("test", "c", SessionOptions.Claim.NONE));
            ConsumerOptions lossy =
                    ConsumerOptions.of(AddressPattern.parse("topic://t")).withPendingLimit(2);
            broker.ask(done -> session.consume(lossy, new Idle(), done));
            IntStream.range(0, 3)
                    .forEach(i -> broker.await(broker.kernel
                            .mailroom()
                            .send(Message.to(Address.topic("t")).build())));
            IntStream.range(0, 1100).forEach(i -> broker.kernel.inspector().create(Address.queue("q" + i)));
            refresh(broker, beans);

            String subscription =
                    names("io.dragoman:type=Subscription,*").iterator().next().toString();
            assertThat(read(broker, subscription, "Matched")).isEqualTo(2L);
            assertThat(read(broker, subscription, "Discarded")).isEqualTo(1L);
            assertThat(names("io.dragoman:type=Queue,*")).hasSize(1000);
            assertThat(read(broker, "io.dragoman:broker=\"only\",type=Broker", "Queues"))
                    .isEqualTo(1100);
        }
    }

    private Set<ObjectName> names(String pattern) throws Exception {
        return server.queryNames(new ObjectName(pattern), null);
    }

    private static void refresh(TestBroker broker, Beans beans) {
        broker.await(CompletableFuture.runAsync(beans::refresh));
    }

    private Object read(TestBroker broker, String bean, String attribute) {
        return broker.await(CompletableFuture.supplyAsync(() -> {
            try {
                return server.getAttribute(new ObjectName(bean), attribute);
            } catch (JMException absent) {
                throw new AssertionError(absent);
            }
        }));
    }

    private static final class Idle implements Receiver {
        @Override
        public void deliver(Delivery delivery) {}

        @Override
        public void ended(Refusal why) {}
    }
}
