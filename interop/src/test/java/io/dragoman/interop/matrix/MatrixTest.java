package io.dragoman.interop.matrix;

import static io.dragoman.interop.matrix.Kind.Trait.FIELDS;
import static io.dragoman.interop.matrix.Kind.Trait.MAPS;
import static io.dragoman.interop.matrix.Kind.Trait.PERSISTENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.OptionalPlugins;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each {@link Kind} of client to each, through a queue and through a topic. There is one broker, and each kind has one
 * connection that sends and one that receives. Every test has a destination of its own, whose name is not ASCII.
 */
class MatrixTest {
    private static final int MEGABYTE = 1 << 20;
    private static final String TEXT = "Grüße 温度 🌡 <a&b>\n\\n \"quoted\"";

    @RegisterExtension
    static final Broker BROKER = OptionalPlugins.broker("");

    private static final Map<Kind, Client> SENDERS = new EnumMap<>(Kind.class);
    private static final Map<Kind, Client> RECEIVERS = new EnumMap<>(Kind.class);

    private static int destinations;

    /** One cell of the matrix. */
    record Way(Kind from, Kind to, String scheme) {
        boolean bothHave(Kind.Trait trait) {
            return from.has(trait) && to.has(trait);
        }

        /** CoAP takes a round trip for each kilobyte. */
        int largeBytes() {
            return from == Kind.COAP || to == Kind.COAP ? MEGABYTE / 64 : MEGABYTE;
        }

        Channel open() throws Exception {
            Client sender = connected(SENDERS, from);
            Client receiver = connected(RECEIVERS, to);
            String address = scheme + "://größe.温度.n" + ++destinations;
            return new Channel(sender, sender.spell(address), receiver, receiver.subscribe(receiver.spell(address)));
        }

        @Override
        public String toString() {
            return from + " to " + to + " by " + scheme;
        }
    }

    record Channel(Client sender, String destination, Client receiver, Inbox inbox) {
        Letter carry(Letter letter) throws Exception {
            sender.send(destination, letter);
            return inbox.next();
        }
    }

    @AfterAll
    static void disconnect() throws Exception {
        for (Map<Kind, Client> clients : List.of(SENDERS, RECEIVERS)) {
            for (Client client : clients.values()) {
                client.close();
            }
            clients.clear();
        }
    }

    @ParameterizedTest
    @MethodSource("everyWay")
    void bodiesArriveWholeAndInTheirOwnKind(Way way) throws Exception {
        Channel channel = way.open();
        byte[] everyByte = new byte[256];
        for (int i = 0; i < everyByte.length; i++) {
            everyByte[i] = (byte) i;
        }
        byte[] large = new byte[way.largeBytes()];
        new Random(1).nextBytes(large);
        String largeText = "ü123456".repeat(way.largeBytes() / 8);

        for (Object body : List.of(TEXT, everyByte, "", new byte[0], new byte[] {'o', 'k'}, largeText, large)) {
            Letter sent = new Letter(body);
            Letter received = channel.carry(sent);

            String which = "a " + body.getClass().getSimpleName() + " of " + sent.bytes().length + " bytes";
            assertThat(received.body).as(which).isInstanceOf(way.bothHave(FIELDS) ? body.getClass() : byte[].class);
            assertThat(Arrays.mismatch(received.bytes(), sent.bytes()))
                    .as("the first difference in %s", which)
                    .isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @MethodSource("waysFromFields")
    void propertiesAndFieldsArriveWhereTheyCan(Way way) throws Exception {
        Letter sent = new Letter("1,2");
        sent.properties.putAll(Map.of("site", "Köln: <1> & \\n 🌡", "größe", " 温度 ", "empty", ""));
        sent.contentType = "text/csv";
        sent.priority = 7;
        sent.group = "gruppe-ü";
        sent.expiresAt = System.currentTimeMillis() + Duration.ofDays(1).toMillis();

        Letter received = way.open().carry(sent);

        assertThat(received.text()).isEqualTo("1,2");
        if (way.to().has(FIELDS)) {
            assertThat(received.properties).containsAllEntriesOf(sent.properties);
            assertThat(received.contentType).isEqualTo("text/csv");
            assertThat(received.priority).isEqualTo(7);
            assertThat(received.group).isEqualTo("gruppe-ü");
            assertThat(received.expiresAt)
                    .isCloseTo(sent.expiresAt, within(Duration.ofMinutes(2).toMillis()));
        }
    }

    @ParameterizedTest
    @MethodSource("waysToFields")
    void noFieldIsMadeUp(Way way) throws Exception {
        Letter received = way.open().carry(new Letter(new byte[] {1}));

        assertThat(received.priority).isIn(null, 4);
        assertThat(received)
                .extracting("contentType", "group", "expiresAt", "replyTo", "correlation")
                .containsOnlyNulls();
    }

    @ParameterizedTest
    @MethodSource("waysToPersistence")
    void persistenceIsTheSendersChoice(Way way) throws Exception {
        Channel channel = way.open();
        for (boolean persistent : way.from().has(PERSISTENCE) ? List.of(true, false) : List.of(true)) {
            Letter sent = new Letter("x");
            sent.persistent = persistent;

            assertThat(channel.carry(sent).persistent).isEqualTo(persistent);
        }
    }

    @ParameterizedTest
    @MethodSource("waysFromMaps")
    void aMapStaysOneOrBecomesJson(Way way) throws Exception {
        Map<String, Object> map = Map.of("celsius", 21.5, "ok", true, "ort", "Köln");

        Letter received = way.open().carry(new Letter(map));

        assertThat(way.to().has(MAPS) ? received.body : new ObjectMapper().readValue(received.bytes(), Map.class))
                .isEqualTo(map);
    }

    @ParameterizedTest
    @MethodSource("waysWithFields")
    void aReplyReachesTheRequesterWithItsCorrelationValue(Way way) throws Exception {
        Channel channel = way.open();
        Inbox replies = channel.sender().subscribeToReplies();
        Letter request = new Letter("ping");
        request.replyTo = replies.destination();
        request.correlation = "order:17 ü";

        Letter shown = channel.carry(request);
        Letter answer = new Letter("pong");
        answer.correlation = shown.correlation;
        channel.receiver().send(shown.replyTo, answer);

        Letter reply = replies.next();
        assertThat(reply.body).isEqualTo("pong");
        assertThat(new Letter(reply.correlation).text()).isEqualTo("order:17 ü");
    }

    static Stream<Way> everyWay() {
        return ways(way -> true);
    }

    static Stream<Way> waysFromFields() {
        return ways(way -> way.from().has(FIELDS));
    }

    static Stream<Way> waysToFields() {
        return ways(way -> way.to().has(FIELDS));
    }

    static Stream<Way> waysWithFields() {
        return ways(way -> way.bothHave(FIELDS));
    }

    static Stream<Way> waysToPersistence() {
        return ways(way -> way.to().has(PERSISTENCE));
    }

    static Stream<Way> waysFromMaps() {
        return ways(way -> way.from().has(MAPS));
    }

    private static Stream<Way> ways(Predicate<Way> wanted) {
        List<Way> ways = new ArrayList<>();
        for (Kind from : Kind.values()) {
            for (Kind to : Kind.values()) {
                ways.add(new Way(from, to, "queue"));
                ways.add(new Way(from, to, "topic"));
            }
        }
        return ways.stream().filter(wanted);
    }

    private static Client connected(Map<Kind, Client> clients, Kind kind) throws Exception {
        if (!clients.containsKey(kind)) {
            clients.put(kind, kind.connect(BROKER));
        }
        return clients.get(kind);
    }
}
