package io.dragoman.xmpp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Delivery;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RenderingCacheTest {
    private static final Address TOPIC = Address.topic("a");

    private final RenderingCache cache = new RenderingCache(Items::render);

    @Test
    void allReceiversOfAMessageShareOneRendering() {
        Message message = Message.to(TOPIC).body(Body.text("x")).build();
        Set<Bytes> renderings = Collections.newSetFromMap(new IdentityHashMap<>());

        IntStream.range(0, 1000).forEach(receiver -> renderings.add(cache.get(delivery(message), () -> 0)));

        assertThat(renderings).hasSizeLessThan(10); // Each garbage collection costs one more.
    }

    @Test
    void anotherMessageInTheSameSlotIsNotMistakenForIt() {
        cache.get(delivery(Message.to(TOPIC).body(Body.text("first")).build()), () -> 0);

        Bytes second =
                cache.get(delivery(Message.to(TOPIC).body(Body.text("second")).build()), () -> 0);

        assertThat(second.text()).contains("<body>second</body>");
    }

    @Test
    void aLaterReceiverSeesLessTimeToLive() {
        Delivery delivery = delivery(Message.to(TOPIC).expiresAt(60_000).build());

        assertThat(cache.get(delivery, () -> 1000).text()).contains("ttl='59000'");
        assertThat(cache.get(delivery, () -> 2000).text()).contains("ttl='58000'");
    }

    @Test
    void itKeepsNoMessageAlive() {
        Message message = Message.to(TOPIC).build();
        WeakReference<Message> watched = new WeakReference<>(message);
        cache.get(delivery(message), () -> 0);

        message = null;
        System.gc();

        assertThat(watched.get()).isNull();
    }

    private static Delivery delivery(Message message) {
        return (Delivery) Proxy.newProxyInstance(
                Delivery.class.getClassLoader(),
                new Class<?>[] {Delivery.class},
                (delivery, method, arguments) -> method.getName().equals("message") ? message : 7L);
    }
}
