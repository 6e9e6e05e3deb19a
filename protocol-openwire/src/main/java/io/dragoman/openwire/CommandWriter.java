package io.dragoman.openwire;

import io.dragoman.api.protocol.Connection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ConnectionError;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageDispatch;
import org.apache.activemq.command.ProducerAck;
import org.apache.activemq.command.ProducerId;
import org.apache.activemq.openwire.OpenWireFormat;
import org.jspecify.annotations.Nullable;

/** Writes commands straight into a connection's output, on the connection's thread. */
final class CommandWriter {
    private static final int FIRST_VERSION_WITH_WINDOWS = 3;
    private static final int USUAL_COMMAND_BYTES = 64;
    private static final int USUAL_HEADER_BYTES = 256;

    private final Connection host;
    private final OpenWireFormat format;

    CommandWriter(Connection host, Terms terms) {
        this.host = host;
        this.format = terms.newFormat();
    }

    void write(Command command) {
        write(command, USUAL_COMMAND_BYTES);
    }

    /** Hands a consumer a message, or with none tells it that no message is coming. */
    void dispatch(ConsumerInfo consumer, @Nullable ActiveMQMessage message) {
        MessageDispatch dispatch = new MessageDispatch();
        dispatch.setConsumerId(consumer.getConsumerId());
        if (message == null) {
            dispatch.setDestination(consumer.getDestination());
            write(dispatch);
        } else {
            dispatch.setDestination(message.getDestination());
            dispatch.setMessage(message);
            dispatch.setRedeliveryCounter(message.getRedeliveryCounter());
            write(dispatch, USUAL_HEADER_BYTES + Envelope.payloadBytes(message));
        }
    }

    /** Gives a producer back the part of its window that a message took. */
    void openWindow(ProducerId producer, int sizeBytes) {
        if (format.getVersion() >= FIRST_VERSION_WITH_WINDOWS) {
            write(new ProducerAck(producer, sizeBytes));
        }
    }

    /** Reports a failure that answers no request. A JMS client passes it to its exception listener. */
    void report(Throwable failure) {
        ConnectionError error = new ConnectionError();
        error.setException(failure);
        write(error);
    }

    private void write(Command command, int expectedBytes) {
        ByteBuf out = host.output(expectedBytes);
        int start = out.writerIndex();
        out.writeInt(0);
        try {
            format.marshal(command, new ByteBufOutputStream(out));
        } catch (IOException e) {
            out.writerIndex(start);
            throw new UncheckedIOException(e);
        }
        out.setInt(start, out.writerIndex() - start - Integer.BYTES);
    }
}
