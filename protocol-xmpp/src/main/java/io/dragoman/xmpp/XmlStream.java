package io.dragoman.xmpp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.xmpp.XmlWriter.Scope;
import io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The broker's half of a stream, as one XML document over TCP (RFC 6120) or as one for each element over WebSocket (RFC
 * 7395). Confined to the connection's thread, but for {@link #execute}.
 */
final class XmlStream {
    private final Connection connection;
    private final Jid domain;
    private final EventExecutor thread;
    private final boolean framed;

    private Runnable whenEnded = () -> {};
    private long unreadAnswerBytes;
    private boolean opened;
    private boolean ended;

    XmlStream(Connection connection, Jid domain) {
        this.connection = connection;
        this.domain = domain;
        thread = connection.pipeline().channel().eventLoop();
        framed = connection.framing().subprotocol() != null;
    }

    boolean isFramed() {
        return framed;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean isWritable() {
        return connection.pipeline().channel().isWritable();
    }

    void whenEnded(Runnable cleanUp) {
        whenEnded = cleanUp;
    }

    void open(@Nullable Jid client) {
        XmlWriter header = framed
                ? new XmlWriter().markup("<open").attribute("xmlns", Namespaces.FRAMING)
                : new XmlWriter()
                        .markup("<?xml version='1.0'?><stream:stream")
                        .attribute("xmlns", Namespaces.CLIENT)
                        .attribute("xmlns:stream", Namespaces.STREAMS);
        header.attribute("id", UUID.randomUUID()).attribute("from", domain).attribute("to", client);
        write(header.markup(" version='1.0' xml:lang='en'")
                .markup(framed ? "/>" : ">")
                .toBytes());
        endElement();
        opened = true;
    }

    /** Both sides have agreed to start anew, so even an error needs another header. */
    void restart() {
        opened = false;
    }

    void write(Element element) {
        Bytes xml = new XmlWriter()
                .element(element, framed ? Scope.NONE : Scope.STREAM)
                .toBytes();
        if (admit(xml.length())) {
            write(xml);
            endElement();
        }
    }

    /** Counts output that no flow control holds back. If too much of it is unread, it ends the stream and says no. */
    boolean admit(int bytes) {
        if (isWritable()) {
            unreadAnswerBytes = 0;
        } else if (unreadAnswerBytes > Limits.UNREAD_ANSWER_BYTES) {
            fail(StreamError.Condition.RESOURCE_CONSTRAINT.because(
                    "the client does not read the answers that it asks for"));
        } else {
            unreadAnswerBytes += bytes;
        }
        return !ended;
    }

    /** Writes a part of an element. */
    void write(Bytes xml) {
        connection.output(xml.length()).writeBytes(xml.array(), xml.offset(), xml.length());
    }

    /** Writes a whole element that is in three parts, without ending it. */
    void write(Bytes head, Bytes middle, Bytes tail) {
        connection
                .output(head.length() + middle.length() + tail.length())
                .writeBytes(head.array(), head.offset(), head.length())
                .writeBytes(middle.array(), middle.offset(), middle.length())
                .writeBytes(tail.array(), tail.offset(), tail.length());
    }

    void endElement() {
        connection.framing().endFrame(true);
    }

    /** Starts the opening tag of a message, for a caller that writes the rest. */
    XmlWriter startMessage(String type, Jid to) {
        return new XmlWriter()
                .markup("<message")
                .attribute("xmlns", framed ? Namespaces.CLIENT : null)
                .attribute("type", type)
                .attribute("to", to);
    }

    /** Ends the stream in good order. */
    void close() {
        writeEnd(null);
        connection.close();
    }

    /** Ends the stream for a fault of the client's, which is logged. */
    void fail(StreamError error) {
        writeEnd(error);
        connection.abort(String.valueOf(error.getMessage()));
    }

    /** Writes the last words, for a caller that knows that the connection closes next. */
    void writeEnd(@Nullable StreamError error) {
        if (ended) {
            return;
        }
        unreadAnswerBytes = 0; // The last words are always admitted.
        if (!opened) {
            open(null);
        }
        if (error != null) {
            write(error.toElement());
        }
        write(Bytes.utf8(framed ? "<close xmlns='" + Namespaces.FRAMING + "'/>" : "</stream:stream>"));
        endElement();
        end();
    }

    /** Nothing more will be read or written. */
    void end() {
        if (!ended) {
            ended = true;
            whenEnded.run();
        }
    }

    /** Runs the task on the connection's thread, unless the stream has ended by then. Any thread may call it. */
    void execute(Runnable task) {
        try {
            thread.execute(() -> run(task));
        } catch (RejectedExecutionException stopping) {
            // The thread has closed its connections, this one too.
        }
    }

    /** As {@link #schedule}, for a delay so short that the task need not be cancelled when the stream ends. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void after(Duration delay, Runnable task) {
        schedule(delay, task);
    }

    /** Runs the task later, unless the stream has ended by then. */
    Future<?> schedule(Duration delay, Runnable task) {
        return thread.schedule(() -> run(task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void run(Runnable task) {
        try {
            if (!ended) {
                task.run();
            }
        } catch (RuntimeException fault) {
            connection.pipeline().fireExceptionCaught(fault);
        }
    }
}
