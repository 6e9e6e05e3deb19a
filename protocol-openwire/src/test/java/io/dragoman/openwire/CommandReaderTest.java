package io.dragoman.openwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.buffer.Unpooled;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTempQueue;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.LocalTransactionId;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.TransactionInfo;
import org.apache.activemq.command.XATransactionId;
import org.apache.activemq.util.ByteSequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandReaderTest {
    private static final AtomicInteger TRAPS_BUILT = new AtomicInteger();

    /** What a hostile client would name as an exception, to have it built. */
    public static final class Trap extends Throwable {
        private static final long serialVersionUID = 1;

        public Trap(String message) {
            super(message);
            TRAPS_BUILT.incrementAndGet();
        }
    }

    @ParameterizedTest
    @CsvSource({"7, true", "7, false", "10, true", "12, true", "12, false"})
    void theClassThatAPoisonCauseNamesIsNotBuilt(int version, boolean tight) throws IOException {
        Terms terms = terms(version, tight);
        MessageAck poison = new MessageAck();
        poison.setPoisonCause(new Trap("it failed"));
        byte[] frame = terms.newFormat().marshal(poison).toArray();
        int before = TRAPS_BUILT.get();

        MessageAck read = (MessageAck) new CommandReader(terms).read(Unpooled.wrappedBuffer(frame));
        assertThat(read.getPoisonCause()).hasMessage("it failed");
        assertThat(TRAPS_BUILT).hasValue(before);

        terms.newFormat().unmarshal(new ByteSequence(frame));
        assertThat(TRAPS_BUILT).as("what the library does by itself").hasValue(before + 1);
    }

    @Property(seed = "1", tries = 2000)
    void aDamagedFrameIsReadOrRefusedAndNothingElse(
            @ForAll @IntRange(min = 1, max = 12) int version, @ForAll boolean tight, @ForAll long seed)
            throws Exception {
        Random random = new Random(seed);
        Terms terms = terms(version, tight);
        byte[] frame = terms.newFormat().marshal(richMessage()).toArray();
        for (int i = random.nextInt(3); i >= 0; i--) {
            frame[random.nextInt(frame.length)] = (byte) random.nextInt();
        }
        int length = random.nextInt(4) == 0 ? 1 + random.nextInt(frame.length) : frame.length;
        Throwable thrown = catchThrowable(() -> {
            if (new CommandReader(terms).read(Unpooled.wrappedBuffer(frame, 0, length))
                    instanceof ActiveMQMessage message) {
                MessageDecoder.decode(
                        message,
                        Destinations.addresses(message.getDestination()).get(0),
                        0,
                        new Allowance(ProtocolLimits.DEFAULT, 1 << 20, bytes -> true));
            }
        });
        if (thrown != null) {
            assertThat(thrown).isInstanceOfAny(ProtocolViolation.class, Fault.class);
        }
    }

    @Test
    void anIdCannotFillTheCache() throws IOException {
        XATransactionId huge = new XATransactionId();
        huge.setGlobalTransactionId(new byte[2000]);
        huge.setBranchQualifier(new byte[0]);
        Terms terms = terms(12, true);
        byte[] frame = terms.newFormat()
                .marshal(new TransactionInfo(null, huge, TransactionInfo.BEGIN))
                .toArray();
        assertThatThrownBy(() -> new CommandReader(terms).read(Unpooled.wrappedBuffer(frame)))
                .isInstanceOf(ProtocolViolation.class)
                .hasMessageContaining("over the limit of 1024");
    }

    private static Terms terms(int version, boolean tight) {
        return new Terms(version, tight, 128, true, 0, Integer.MAX_VALUE, false);
    }

    private static ActiveMQMessage richMessage() throws JMSException {
        ActiveMQMapMessage message = new ActiveMQMapMessage();
        message.setMessageId(new MessageId("ID:host:1:2:3"));
        message.setProducerId(message.getMessageId().getProducerId());
        message.setDestination(new ActiveMQQueue("a,topic://b"));
        message.setReplyTo(new ActiveMQTempQueue("ID:host:1"));
        message.setTransactionId(new LocalTransactionId(new ConnectionId("ID:host"), 4));
        message.setCorrelationId("ü");
        message.setObject("list", List.of(1, "two"));
        message.setBytes("bytes", new byte[3]);
        message.setLongProperty("AMQ_SCHEDULED_DELAY", 5);
        return message;
    }
}
