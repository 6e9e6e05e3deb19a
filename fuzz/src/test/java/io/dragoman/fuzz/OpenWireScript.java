package io.dragoman.fuzz;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.openwire.OpenWireProtocol;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMapMessage;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQStreamMessage;
import org.apache.activemq.command.ActiveMQTempQueue;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionControl;
import org.apache.activemq.command.ConnectionId;
import org.apache.activemq.command.ConnectionInfo;
import org.apache.activemq.command.ConsumerControl;
import org.apache.activemq.command.ConsumerId;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.command.KeepAliveInfo;
import org.apache.activemq.command.LocalTransactionId;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.MessagePull;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.command.ProducerInfo;
import org.apache.activemq.command.RemoveInfo;
import org.apache.activemq.command.RemoveSubscriptionInfo;
import org.apache.activemq.command.SessionId;
import org.apache.activemq.command.SessionInfo;
import org.apache.activemq.command.ShutdownInfo;
import org.apache.activemq.command.TransactionId;
import org.apache.activemq.command.TransactionInfo;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.command.XATransactionId;
import org.apache.activemq.openwire.OpenWireFormat;
import org.apache.activemq.openwire.OpenWireFormatFactory;
import org.apache.activemq.util.ByteSequence;

final class OpenWireScript implements Script {
    private static final ConnectionId CONNECTION = new ConnectionId("ID:c");
    private static final SessionId SESSION = new SessionId(CONNECTION, 1);
    private static final ProducerId PRODUCER = new ProducerId(SESSION, 1);
    private static final ConsumerId CONSUMER = new ConsumerId(SESSION, 1);
    private static final ActiveMQDestination QUEUE = new ActiveMQQueue("q");
    private static final ActiveMQDestination TEMPORARY = new ActiveMQTempQueue(CONNECTION, 1);

    // A map with a list in it, a text and a stream, as the protocol's primitives.
    private static final byte[] MAP = {0, 0, 0, 1, 0, 1, 'k', 12, 0, 0, 0, 2, 1, 1, 9, 0, 1, 'v'};
    private static final byte[] TEXT = {0, 0, 0, 2, (byte) 0xC0, (byte) 0x80};
    private static final byte[] STREAM = {5, 0, 0, 0, 1, 10, 0, 0, 0, 1, 7, 0};

    @Override
    public Protocol protocol() {
        return new OpenWireProtocol();
    }

    @Override
    public byte[] receiver() {
        return encode(12, true, consumer(1, QUEUE));
    }

    @Override
    public List<byte[]> conversations() {
        XATransactionId branch = new XATransactionId();
        branch.setGlobalTransactionId(new byte[] {1});
        branch.setBranchQualifier(new byte[] {2});
        ActiveMQMessage compressed = message(new ActiveMQMapMessage(), deflate(MAP), null);
        compressed.setCompressed(true);
        return List.of(
                exchange(12, true, message(new ActiveMQTextMessage(), TEXT, null)),
                exchange(12, false, message(new ActiveMQMapMessage(), MAP, null)),
                exchange(6, false, message(new ActiveMQStreamMessage(), STREAM, null)),
                exchange(9, true, compressed),
                transacting(new LocalTransactionId(CONNECTION, 1), TransactionInfo.COMMIT_ONE_PHASE),
                transacting(
                        branch,
                        TransactionInfo.END,
                        TransactionInfo.PREPARE,
                        TransactionInfo.RECOVER,
                        TransactionInfo.COMMIT_TWO_PHASE),
                managing());
    }

    @Override
    public List<String> words() {
        return List.of(
                ("ActiveMQ.Advisory.Queue ActiveMQ.Advisory.TempTopic queue:// topic:// temp-queue:// ?a=b .> , $temp."
                                + " AMQ_SCHEDULED_DELAY contentType JMSXGroupSeq ID: CacheSize MaxInactivityDuration"
                                + " SizePrefixDisabled StackTraceEnabled \177\u00ff\u00ff\u00ff")
                        .split(" "));
    }

    private static byte[] exchange(int version, boolean tight, ActiveMQMessage message) {
        ProducerInfo producer = new ProducerInfo(PRODUCER);
        producer.setDestination(QUEUE);
        producer.setWindowSize(100);
        return encode(
                version,
                tight,
                consumer(1, QUEUE),
                producer,
                message,
                acknowledge(MessageAck.DELIVERED_ACK_TYPE, null),
                acknowledge(MessageAck.STANDARD_ACK_TYPE, null),
                new RemoveInfo(CONSUMER),
                new RemoveInfo(SESSION),
                new RemoveInfo(CONNECTION),
                new ShutdownInfo());
    }

    private static byte[] transacting(TransactionId id, byte... endings) {
        List<Command> commands = new ArrayList<>(List.of(
                consumer(1, QUEUE),
                new TransactionInfo(CONNECTION, id, TransactionInfo.BEGIN),
                message(new ActiveMQBytesMessage(), TEXT, id),
                acknowledge(MessageAck.STANDARD_ACK_TYPE, id)));
        for (byte ending : endings) {
            commands.add(new TransactionInfo(CONNECTION, id, ending));
        }
        return encode(12, false, commands.toArray(Command[]::new));
    }

    private static byte[] managing() {
        ConnectionControl failover = new ConnectionControl();
        failover.setFaultTolerant(true);
        ConsumerInfo durable = consumer(1, new ActiveMQTopic("a.*,b"));
        durable.setSubscriptionName("d");
        durable.setPrefetchSize(0);
        ConsumerInfo browser = consumer(2, QUEUE);
        browser.setBrowser(true);
        MessagePull pull = new MessagePull();
        pull.setConsumerId(CONSUMER);
        pull.setTimeout(5);
        ConsumerControl prefetch = new ConsumerControl();
        prefetch.setConsumerId(CONSUMER);
        prefetch.setPrefetch(3);
        RemoveSubscriptionInfo removal = new RemoveSubscriptionInfo();
        removal.setSubscriptionName("d");
        return encode(
                12,
                false,
                failover,
                consumer(3, new ActiveMQTopic("ActiveMQ.Advisory.TempQueue")),
                new DestinationInfo(CONNECTION, DestinationInfo.ADD_OPERATION_TYPE, TEMPORARY),
                durable,
                browser,
                pull,
                prefetch,
                removal,
                new DestinationInfo(CONNECTION, DestinationInfo.REMOVE_OPERATION_TYPE, TEMPORARY),
                new KeepAliveInfo());
    }

    private static ConsumerInfo consumer(int number, ActiveMQDestination source) {
        ConsumerInfo consumer = new ConsumerInfo(new ConsumerId(SESSION, number));
        consumer.setDestination(source);
        consumer.setPrefetchSize(9);
        consumer.setSelector("a = 1");
        return consumer;
    }

    private static ActiveMQMessage message(ActiveMQMessage message, byte[] content, TransactionId transaction) {
        message.setProducerId(PRODUCER);
        message.setMessageId(new MessageId(PRODUCER, 1));
        message.setDestination(QUEUE);
        message.setTransactionId(transaction);
        message.setReplyTo(TEMPORARY);
        message.setOriginalDestination(QUEUE);
        message.setCorrelationId("c");
        message.setGroupID("g");
        message.setMarshalledProperties(new ByteSequence(MAP));
        message.setContent(new ByteSequence(content));
        return message;
    }

    private static MessageAck acknowledge(byte type, TransactionId transaction) {
        MessageAck ack = new MessageAck();
        ack.setAckType(type);
        ack.setConsumerId(CONSUMER);
        ack.setDestination(QUEUE);
        ack.setLastMessageId(new MessageId(PRODUCER, 1));
        ack.getLastMessageId().setBrokerSequenceId(2);
        ack.setMessageCount(1);
        ack.setTransactionId(transaction);
        return ack;
    }

    private static byte[] deflate(byte[] plain) {
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(deflated)) {
            out.write(plain);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return deflated.toByteArray();
    }

    private static byte[] encode(int version, boolean tight, Command... rest) {
        ConnectionInfo login = new ConnectionInfo(CONNECTION);
        login.setClientId("c");
        login.setUserName("u");
        List<Command> commands = new ArrayList<>(List.of(login, new SessionInfo(SESSION)));
        Collections.addAll(commands, rest);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            WireFormatInfo offer = new WireFormatInfo();
            offer.setVersion(version);
            offer.setTightEncodingEnabled(tight);
            offer.setCacheEnabled(tight);
            offer.setCacheSize(1024);
            offer.setMaxInactivityDuration(30_000);
            OpenWireFormat format = (OpenWireFormat) new OpenWireFormatFactory().createWireFormat();
            format.marshal(offer, out);
            format.renegotiateWireFormat(offer);
            for (Command command : commands) {
                command.setResponseRequired(true);
                format.marshal(command, out);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }
}
