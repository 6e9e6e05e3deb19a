package io.dragoman.amqp;

import static io.dragoman.amqp.Conversation.AMQP_HEADER;
import static io.dragoman.amqp.Conversation.SASL_HEADER;
import static io.dragoman.amqp.Conversation.attach;
import static io.dragoman.amqp.Conversation.begin;
import static io.dragoman.amqp.Conversation.credit;
import static io.dragoman.amqp.Conversation.detach;
import static io.dragoman.amqp.Conversation.frame;
import static io.dragoman.amqp.Conversation.open;
import static io.dragoman.amqp.Conversation.saslInit;
import static io.dragoman.amqp.Conversation.transfer;
import static io.dragoman.amqp.Conversation.window;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.session.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.UnknownDescribedType;
import org.apache.qpid.proton.amqp.messaging.AmqpValue;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.apache.qpid.proton.amqp.messaging.Header;
import org.apache.qpid.proton.amqp.messaging.Modified;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.messaging.Source;
import org.apache.qpid.proton.amqp.messaging.TerminusDurability;
import org.apache.qpid.proton.amqp.security.SaslCode;
import org.apache.qpid.proton.amqp.security.SaslOutcome;
import org.apache.qpid.proton.amqp.security.SaslResponse;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.apache.qpid.proton.amqp.transport.Close;
import org.apache.qpid.proton.amqp.transport.Detach;
import org.apache.qpid.proton.amqp.transport.End;
import org.apache.qpid.proton.amqp.transport.LinkError;
import org.apache.qpid.proton.amqp.transport.Open;
import org.apache.qpid.proton.amqp.transport.Role;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionTest {
    private static final byte[] PIPELINED = Encoded.of(
            SASL_HEADER,
            frame(saslInit("PLAIN", "\0ann\0secret")),
            AMQP_HEADER,
            frame(open()),
            frame(begin(100)),
            frame(attach(Role.SENDER)),
            frame(credit(window(0, 100), 0, 0)),
            frame(transfer(0), new Header(), new ApplicationProperties(Map.of("k", 1)), new AmqpValue("hello")),
            frame(detach()),
            frame(new End()),
            frame(new Close()));

    private final Conversation client = new Conversation();
    private final Dialogue host = client.host;

    @Test
    void aWholeConversationMayBeCutAtAnyByte() {
        for (int cut = 0; cut <= PIPELINED.length; cut++) {
            Conversation cutClient = new Conversation();
            cutClient.host.input(Arrays.copyOfRange(PIPELINED, 0, cut));
            cutClient.host.answerAll();
            cutClient.host.input(Arrays.copyOfRange(PIPELINED, cut, PIPELINED.length));
            cutClient.host.answerAll();

            assertThat(cutClient.readNames())
                    .as("cut at %d", cut)
                    .filteredOn(name -> !name.equals("Flow"))
                    .containsExactly(
                            "SASL",
                            "SaslMechanisms",
                            "SaslOutcome",
                            "AMQP",
                            "Open",
                            "Begin",
                            "Attach",
                            "Disposition",
                            "Detach",
                            "End",
                            "Close");
            assertThat(cutClient.host.credentials).isEqualTo("ann/secret");
            assertThat(cutClient.host.sent)
                    .singleElement()
                    .returns("hello", sent -> sent.body().content().text());
            assertThat(cutClient.host.closed).isTrue();
        }
    }

    /** Anything but a {@link Fault} would escape from the pipeline and fail the test. */
    @Property(seed = "20260101", tries = 5000)
    void aDamagedConversationEndsInAnAmqpErrorOrIsServed(@ForAll Random random) {
        byte[] damaged = random.nextBoolean() ? PIPELINED.clone() : receiving();
        for (int i = random.nextInt(3); i >= 0; i--) {
            damaged[4 + random.nextInt(damaged.length - 4)] = (byte) random.nextInt(random.nextBoolean() ? 256 : 0x50);
        }
        Dialogue victim = new Dialogue();
        victim.input(damaged);
        victim.answerAll();
        victim.channel.finish();

        assertThat(victim.aborts).hasSizeLessThan(2).allMatch(cause -> cause.startsWith("amqp:"));
    }

    @Test
    void recognizesItsFirstBytesWithoutConsumingThem() {
        AmqpProtocol protocol = new AmqpProtocol();
        ByteBuf header = Unpooled.wrappedBuffer(AMQP_HEADER);

        assertThat(protocol.recognize(header.slice(0, 3))).isEqualTo(Protocol.Recognition.NEED_MORE);
        assertThat(protocol.recognize(header)).isEqualTo(Protocol.Recognition.MINE);
        assertThat(protocol.recognize(header.slice(1, 1))).isEqualTo(Protocol.Recognition.NOT_MINE);
        assertThat(header.readerIndex()).isZero();
    }

    @Test
    void plainWithoutAnInitialResponseIsChallenged() {
        host.input(Encoded.of(SASL_HEADER, frame(saslInit("PLAIN", null))));
        assertThat(client.readNames()).endsWith("SaslChallenge");

        SaslResponse response = new SaslResponse();
        response.setResponse(new Binary("ann\0ann\0pässword".getBytes(UTF_8)));
        client.send(response).host.answerAll();

        assertThat(client.readOnly(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
        assertThat(host.credentials).isEqualTo("ann/pässword");
    }

    @ParameterizedTest
    @CsvSource({"PLAIN, root|ann|secret", "PLAIN, ann", "PLAIN, |ann", "GSSAPI, x"})
    void aBadSaslInitFailsWithoutALogin(String mechanism, String response) {
        host.input(SASL_HEADER);
        host.flush();
        client.send(saslInit(mechanism, response.replace('|', '\0')));

        assertThat(client.readOnly(SaslOutcome.class).getCode()).isEqualTo(SaslCode.AUTH);
        assertThat(host.credentials).isNull();
        assertThat(host.aborts).hasSize(1);
    }

    @Test
    void aRefusedLoginReadsNothingThatWasSentBehindIt() {
        host.loginRefusal = new Refusal(Refusal.Reason.NOT_AUTHENTICATED, "wrong password");
        host.input(PIPELINED);
        host.answerAll();

        assertThat(client.read()).last().returns(SaslCode.AUTH, outcome -> ((SaslOutcome) outcome).getCode());
        assertThat(host.sessionOptions).isNull();
        assertThat(host.aborts).containsExactly("amqp:unauthorized-access: wrong password");
    }

    @Test
    void aClientWithoutSaslIsToldToUseItWhereALoginIsNeeded() {
        host.loginRefusal = new Refusal(Refusal.Reason.NOT_AUTHENTICATED, "a login is needed");
        host.input(Encoded.of(AMQP_HEADER, frame(open())));
        host.answerAll();

        assertThat(client.read()).containsExactly("SASL");
        assertThat(host.aborts).hasSize(1);
    }

    @Test
    void idleTimeoutsRunInBothDirections() {
        Open open = open();
        open.setIdleTimeOut(Encoded.uint(8000));
        host.input(Encoded.of(AMQP_HEADER, frame(open)));
        host.answerAll();

        assertThat(((Open) client.read().get(1)).getIdleTimeOut().intValue()).isEqualTo(30_000);
        assertThat(host.inputLimit).hasSeconds(60);
        assertThat(host.outputLimit).hasSeconds(4);
        host.heartbeat.run();
        assertThat(client.read()).containsExactly("heartbeat");
        host.lastWords.run();
        assertThat((Object) client.readOnly(Close.class).getError().getCondition())
                .isEqualTo(AmqpError.RESOURCE_LIMIT_EXCEEDED);
    }

    @Test
    void detachEndAndCloseAreAnsweredOnlyOnceTheBrokerHasSynced() {
        Conversation receiver = Conversation.attached(Role.RECEIVER, 512, 100);
        for (Object farewell : List.of(detach(), new End(), new Close())) {
            assertThat(receiver.send(farewell).read()).isEmpty();
            assertThat(receiver.host.requests).endsWith("sync");
            receiver.host.answerAll();
            receiver.readOnly(farewell.getClass());
        }
    }

    @Test
    void aHandleMayBeUsedAgainBeforeItsDetachIsAnswered() {
        Conversation sender = Conversation.attached(Role.SENDER, 512, 100);
        sender.send(detach()).send(attach(Role.SENDER)).host.answerAll();

        List<Object> frames = sender.read();
        assertThat(((Detach) frames.get(0)).getHandle().intValue()).isZero();
        assertThat(((Attach) frames.get(1)).getHandle().intValue()).isOne();
    }

    @Test
    void aStreamThatEndsInMidFrameIsAbortedOnce() {
        Conversation sender = Conversation.begun(512, 100);
        sender.host.input(Arrays.copyOf(frame(attach(Role.SENDER)), 20));
        sender.host.channel.finish();

        assertThat(sender.host.aborts).singleElement().asString().contains("ended 20 bytes into a frame");
    }

    @Test
    void theLongestErrorFitsInTheSmallestFrame() {
        Rejected rejected = new Rejected();
        rejected.setError(new Fault(LinkError.TRANSFER_LIMIT_EXCEEDED, "温".repeat(5000)).toError(512));
        TransactionalState state = new TransactionalState();
        state.setTxnId(new Binary(new byte[32]));
        state.setOutcome(rejected);

        assertThat(frame(Conversation.disposition(1L << 31, 1L << 31, state))).hasSizeBetween(400, 500);
    }

    private static byte[] receiving() {
        Attach attach = attach(Role.RECEIVER);
        Source source = (Source) attach.getSource();
        source.setCapabilities(Symbols.TOPIC, Symbols.SHARED);
        source.setDurable(TerminusDurability.UNSETTLED_STATE);
        source.setDefaultOutcome(new Modified());
        source.setFilter(Map.of(Symbols.SELECTOR_KEY, new UnknownDescribedType(Symbols.SELECTOR_FILTER, "a = 1")));
        return Encoded.of(
                AMQP_HEADER,
                frame(open()),
                frame(begin(100)),
                frame(attach),
                frame(credit(window(0, 100), 0, 5)),
                frame(Conversation.disposition(0, 1, new Modified())),
                frame(detach()));
    }
}
