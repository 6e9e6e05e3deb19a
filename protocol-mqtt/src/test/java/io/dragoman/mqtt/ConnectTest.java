package io.dragoman.mqtt;

import static io.dragoman.mqtt.Dialogue.CONNECT_3;
import static io.dragoman.mqtt.Dialogue.CONNECT_5;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Assurance;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Refusal.Reason;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.advanced.PartingMessage;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectTest {
    private static final String LIMITS = "21 0400 27 00100000 22 0040";

    @ParameterizedTest
    @CsvSource({
        "04 02 003c, false, 0, 1024",
        "04 00 003c, true, -1, 1024",
        "05 00 003c (), true, 0, 1024",
        "05 02 003c (11 fffffffe 21 0003), false, 4294967294, 3",
        "05 00 003c (11 ffffffff 21 ffff), true, -1, 1024"
    })
    void theSessionIsWhatTheClientAskedFor(String header, boolean resume, long expirySeconds, int window) {
        Dialogue host = Dialogue.connected("10 ('MQTT' " + header + " 'c')");
        Duration expiry = expirySeconds < 0 ? SessionOptions.FOREVER : Duration.ofSeconds(expirySeconds);
        assertThat(host.sessionOptions)
                .isEqualTo(SessionOptions.of("mqtt", "c", SessionOptions.Claim.TAKE_OVER)
                        .withResume(resume)
                        .withExpiry(expiry)
                        .withWindow(window));
        assertThat(host.inputLimit).isEqualTo(Duration.ofSeconds(90));
    }

    @Test
    void onlyMqtt5CanBeGivenAKeepAliveThatItDidNotAskFor() {
        assertThat(Dialogue.connected("10 ('MQTT' 04 02 0000 'c')").inputLimit).isNull();
        Dialogue host = new Dialogue().receive("10 ('MQTT' 05 02 0000 () 'c')").answerAll();
        host.expect("20 (0000 (" + LIMITS + " 13 ffff))");
        assertThat(host.inputLimit).isEqualTo(Duration.ofMillis(65_535 * 1500L));
    }

    @Test
    void anEmptyIdIsReplacedByOneThatIsUnique() {
        Dialogue host = new Dialogue().receive("10 ('MQTT' 05 00 003c () '')").answerAll();
        host.expect("20 (0000 (" + LIMITS + " 12 '" + host.sessionOptions.clientId() + "'))");
        assertThat(Dialogue.connected("10 ('MQTT' 04 02 003c '')")
                        .sessionOptions
                        .clientId())
                .isNotEmpty()
                .isNotEqualTo(host.sessionOptions.clientId());
    }

    @Test
    void responseInformationIsOneLevelWithNoWildcardAndIsLeftOutIfItDoesNotFit() {
        Dialogue host =
                new Dialogue().receive("10 ('MQTT' 05 02 003c (19 01) 'a/# +')").answerAll();
        host.expect("20 (0000 (" + LIMITS + " 1a 'replies/a%2F%23%20%2B'))");
        new Dialogue()
                .receive("10 ('MQTT' 05 02 003c (19 01 27 0000001b) 'c')")
                .answerAll()
                .expect("20 (0000 (" + LIMITS + "))");
    }

    @Test
    void aClientThatCannotTakeTheConnackIsRefusedBeforeItsSessionIsTouched() {
        Dialogue host = new Dialogue()
                .receive("10 ('MQTT' 05 02 003c (27 0000000f) 'c')")
                .expect("20 (0095 ())");
        assertThat(host.requests).isEmpty();
    }

    @Test
    void aWillIsAPartingMessage() {
        PartingMessage will = Dialogue.connected(
                        "10 ('MQTT' 05 36 003c () 'c' (18 00000005 02 00000009 26 'k' 'v' 08 'r') 'a/b' 0001 ff)")
                .sessionOptions
                .partingMessage();
        assertThat(will.delay()).isEqualTo(Duration.ofSeconds(5));
        assertThat(will.timeToLive()).isEqualTo(Duration.ofSeconds(9));
        assertThat(will.message().address()).isEqualTo(Address.topic("a.b"));
        assertThat(will.message().assurance()).isEqualTo(Assurance.EXACTLY_ONCE);
        assertThat(will.message().retain()).isTrue();
        assertThat(will.message().expiresAt()).isZero();
        assertThat(will.message().replyTo()).isEqualTo(Address.topic("r"));
        assertThat(will.message().property("k").text()).isEqualTo("v");
        assertThat(will.message().body().content()).hasToString("FF");
    }

    @Test
    void aWillTopicMayHave32767Bytes() {
        String connect = "10 ('MQTT' 05 06 003c () 'c' () '%s' '')";
        assertThat(Dialogue.connected(connect.formatted("w".repeat(32_767)))
                        .sessionOptions
                        .partingMessage())
                .isNotNull();
        assertThat(new Dialogue().receive(connect.formatted("w".repeat(32_768))).written())
                .matches("20..0090.*");
    }

    @ParameterizedTest
    @CsvSource({"e0 (), true", "e0 (00), true", "e0 (00 (1f 'bye')), true", "e0 (04), false", "e0 (80 ()), false"})
    void onlyANormalDisconnectCancelsTheWill(String disconnect, boolean cancelled) {
        Dialogue host = Dialogue.connected(CONNECT_5).receive(disconnect).expect("");
        assertThat(host.requests.contains("cancelPartingMessage")).isEqualTo(cancelled);
        assertThat(host.closed).isTrue();
        assertThat(host.aborts).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"NOT_AUTHENTICATED, 04, 86", "NOT_ALLOWED, 05, 87", "LIMIT, 03, 97", "SHUTTING_DOWN, 03, 88"})
    void aRefusalIsToldInEachVersionsCodes(Reason reason, String returnCode, String reasonCode) {
        Refusal refusal = new Refusal(reason, "no\0");
        Dialogue old = new Dialogue()
                .receive("10 ('MQTT' 04 c2 003c 'c' 'user' 0001 ff) 30 ('t')")
                .answer(refusal);
        old.expect("20 (00 " + returnCode + ")");
        assertThat(old.requests).containsExactly("login user FF");
        new Dialogue().receive(CONNECT_5).answer(null).answer(refusal).expect("20 (00 " + reasonCode + " (1f 'no?'))");
    }

    @Test
    void aClientWithNoNameIsNotAuthorizedRatherThanMistaken() {
        new Dialogue()
                .receive(CONNECT_3)
                .answer(new Refusal(Reason.NOT_AUTHENTICATED, ""))
                .expect("20 (0005)");
    }
}
