package io.dragoman.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.session.Refusal;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What depends on when the broker answers, and on timers. */
class ConversationTest {
    private static final String SEND = "SEND\ndestination:/queue/q\n\n\0";
    private static final Refusal GONE = new Refusal(Refusal.Reason.NOT_FOUND, "it has gone");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.2 |           | 0,0          | 0,0          |       |
            1.0 |           | 1000,1000    | 0,0          |       |
            1.1 |           | 4000,10000   | 10000,4000   | 8000  | 8000
            1.2 |           | 1, 1         | 500,500      | 400   | 1000
            1.2 |           | 0,2000       | 2000,0       | 1600  |
            1.2 | v12.stomp | 10000,10000  | 10000,60000  | 8000  | 150000
            1.2 | v12.stomp | 0,10000      | 10000,0      | 8000  |
            """)
    void heartBeatsAreNegotiated(
            String version, String subprotocol, String offer, String answer, Long sendMillis, Long silenceMillis) {
        Dialogue host = new Dialogue();
        host.subprotocol = subprotocol;

        host.receive("CONNECT\naccept-version:" + version + "\nheart-beat:" + offer + "\n\n\0");

        assertThat(host.answerAll().written()).contains("\nheart-beat:" + answer + "\n");
        assertThat(host.outputLimit).isEqualTo(sendMillis == null ? null : Duration.ofMillis(sendMillis));
        assertThat(host.inputLimit).isEqualTo(silenceMillis == null ? null : Duration.ofMillis(silenceMillis));
    }

    @Test
    void aHeartBeatAndTheLastWordsAreTextFrames() {
        Dialogue host = new Dialogue().receive("STOMP\naccept-version:1.2\nheart-beat:500,500\n\n\0");
        host.answerAll().written();

        host.heartbeat.run();
        host.lastWords.run();

        assertThat(host.written()).startsWith("\nERROR\nmessage:no frame or heart-beat arrived for 1000 ms\n");
        assertThat(host.frameEnds).containsExactly(true, true, true);
    }

    @Test
    void aRefusedLoginIsAnErrorAndWhatWasSentAheadIsDropped() {
        Dialogue host = new Dialogue().receive("CONNECT\nlogin: ann\npasscode: pw\n\n\0" + SEND);

        host.answer(0, new Refusal(Refusal.Reason.NOT_AUTHENTICATED, "wrong password"));

        assertThat(host.requests).containsExactly("login ann 7077");
        assertThat(host.written()).startsWith("ERROR\nmessage:wrong password\n");
        assertThat(host.closed).isTrue();
    }

    @Test
    void aMalformedLoginIsNotQuoted() {
        Dialogue host = new Dialogue().receive("CONNECT\nlogin:ann\npasscode=sesame\n\n\0");

        assertThat(host.aborts).singleElement().asString().contains("name:value");
        assertThat(host.aborts + host.written()).doesNotContain("sesame");
    }

    @Test
    void aSendsReceiptWaitsForEarlierSendsAndOtherReceiptsDoNot() {
        Dialogue host = Dialogue.connected("1.2").receive(SEND + SEND + send("sent"));
        host.receive("SUBSCRIBE\nid:s\ndestination:/queue/q\nreceipt:subscribed\n\n\0");

        host.answer(1, null).answer(1, null).answer(1, null);
        assertThat(host.written()).isEqualTo(receipt("subscribed"));

        assertThat(host.answer(0, null).written()).isEqualTo(receipt("sent"));
    }

    @Test
    void aGoodbyeClosesTheConsumersAndWaitsForASendThatIsHeldBack() {
        Dialogue host = Dialogue.subscribed("1.2", "").receive(SEND + "DISCONNECT\nreceipt:bye\n\n\0" + SEND);
        assertThat(host.requests).endsWith("send", "close", "sync");

        host.answer(1, null).answer(1, null);
        assertThat(host.written()).isEmpty();
        assertThat(host.closed).isFalse();

        assertThat(host.answer(0, null).written()).isEqualTo(receipt("bye"));
        assertThat(host.closed).isTrue();
        assertThat(host.aborts).isEmpty();
    }

    @Test
    void framesBeforeABadOneStillGetTheirReceipts() {
        Dialogue host = Dialogue.connected("1.2").receive(send("1") + "SEND\nreceipt:2\n\n\0" + send("3"));

        assertThat(host.answerAll().written())
                .startsWith(receipt("1") + "ERROR\nmessage:SEND needs the header destination\nreceipt-id:2\n");
        assertThat(host.sent).hasSize(1);
    }

    @Test
    void onlyASendThatAskedHearsThatItsDestinationHasGone() {
        Dialogue host = Dialogue.connected("1.2").receive(SEND + send("1"));

        assertThat(host.answer(0, GONE).written()).isEmpty();
        assertThat(host.answer(0, GONE).written()).startsWith("ERROR\nmessage:it has gone\nreceipt-id:1\n");
    }

    @Test
    void aCompositeSendIsNeverDroppedInSilence() {
        Dialogue host = Dialogue.connected("1.2").receive("SEND\ndestination:/queue/q,/queue/$temp.gone\n\n\0");

        assertThat(host.answer(2, GONE).aborts).containsExactly("it has gone");
    }

    @Test
    void receiptsCannotPileUpBehindASendThatIsHeldBack() {
        Dialogue host = Dialogue.connected("1.2");
        String large = send("r".repeat(100_000));
        for (int i = 0; i < 200; i++) {
            host.receive(large).answerAll().written();
        }
        assertThat(host.aborts).isEmpty();

        host.receive(SEND);
        for (int i = 0; i < 200 && !host.closed; i++) {
            host.receive(large).answer(1, null);
        }

        assertThat(host.aborts).singleElement().asString().contains("receipts that are still owed");
    }

    @Test
    void aRunOfAcknowledgementsGrantsCreditOnce() {
        Dialogue host = Dialogue.subscribed("1.2", "ack:client-individual\nactivemq.prefetchSize:2\n")
                .deliver(MappingTest.message().build())
                .deliver(MappingTest.message().build());

        host.receive("NACK\nid:2\n\n\0ACK\nid:1\n\n\0ACK\nid:1\n\n\0");

        assertThat(host.requests).containsExactly("consume", "allow 2", "FAIL 2", "ACCEPT 1", "allow 4");
    }

    private static String send(String receipt) {
        return "SEND\ndestination:/queue/q\nreceipt:" + receipt + "\n\n\0";
    }

    private static String receipt(String id) {
        return "RECEIPT\nreceipt-id:" + id + "\n\n\0";
    }
}
