package io.dragoman.xmpp;

import static io.dragoman.xmpp.StreamError.Condition.RESOURCE_CONSTRAINT;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What other connections have for one client: direct messages, IQs and presence.
 *
 * <p>These do not pass through a temporary queue of the kernel's, although that would bring flow control. Such a queue
 * goes with its connection and takes its messages along, whereas XMPP owes their senders an error; and a client of any
 * protocol could write to it. The price is that they reach only this broker's own clients.
 *
 * <p>Letters wait here while the socket is full. Past {@link Limits#MAILBOX_BYTES}, what can be refused is refused. If
 * as much again waits that cannot be, the client is disconnected, since its view of others could not be kept true.
 *
 * <p>Threading: any thread may post, under any lock; no other code runs under this one's. The rest belongs to the
 * connection's thread.
 */
final class Mailbox {
    private record Posted(Letter letter, Jid to, boolean insisted) {}

    private final XmlStream stream;
    private final Acknowledgements output;
    private Runnable afterWriting = () -> {};
    private int unacknowledged;

    // Guarded by this.
    private final Deque<Posted> waiting = new ArrayDeque<>(0);
    private long waitingBytes;
    private long insistedBytes;
    private boolean awake;
    private boolean closed;

    Mailbox(XmlStream stream, Acknowledgements output) {
        this.stream = stream;
        this.output = output;
    }

    /** The task runs whenever what waits may have changed, and all that fits has been written. */
    void afterWriting(Runnable task) {
        afterWriting = task;
    }

    synchronized long waitingBytes() {
        return waitingBytes;
    }

    /** Posts a letter that may be refused, and says whether it was taken. */
    synchronized boolean offer(Letter letter, Jid to) {
        if (closed || waitingBytes >= Limits.MAILBOX_BYTES) {
            return false;
        }
        post(new Posted(letter, to, false));
        return true;
    }

    /** Posts a letter that the client must get if it is to stay. */
    synchronized void insist(Letter letter, Jid to) {
        if (closed) {
            return;
        }
        if (insistedBytes >= Limits.MAILBOX_BYTES) {
            evict(RESOURCE_CONSTRAINT.because("the client does not read what other clients send it"));
        } else {
            post(new Posted(letter, to, true));
        }
    }

    /** Ends the client's stream, from any thread. */
    synchronized void evict(StreamError error) {
        closed = true;
        stream.execute(() -> stream.fail(error));
    }

    /** There may be something to write, or room to write it. */
    synchronized void wake() {
        if (!awake && !waiting.isEmpty()) {
            awake = true;
            stream.execute(this::writeWhatFits);
        }
    }

    /** Writes all that waits, for a caller whose own stanzas must not overtake it. */
    void writeAll() {
        for (Posted next = take(); next != null; next = take()) {
            write(next.letter(), next.to());
        }
    }

    /** Writes a letter at once. */
    void write(Letter letter, Jid to) {
        if (!stream.admit(letter.footprint())) {
            letter.whenLost().run();
            return;
        }
        stream.write(letter.start(), new XmlWriter().attribute("to", to).toBytes(), letter.rest());
        unacknowledged++;
        output.endStanza(new LetterReceipt(letter.whenLost()));
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        for (Posted next = take(); next != null; next = take()) {
            next.letter().whenLost().run();
        }
    }

    private void post(Posted posted) {
        waiting.add(posted);
        count(posted, posted.letter().footprint());
        wake();
    }

    private void count(Posted posted, int bytes) {
        waitingBytes += bytes;
        insistedBytes += posted.insisted() ? bytes : 0;
    }

    private void writeWhatFits() {
        synchronized (this) {
            awake = false;
        }
        while (stream.isWritable() && unacknowledged < Limits.UNACKNOWLEDGED_LETTERS) {
            Posted next = take();
            if (next == null) {
                break;
            }
            write(next.letter(), next.to());
        }
        afterWriting.run();
    }

    private synchronized @Nullable Posted take() {
        Posted next = waiting.poll();
        if (next != null) {
            count(next, -next.letter().footprint());
        }
        return next;
    }

    private final class LetterReceipt implements Acknowledgements.Receipt {
        private final Runnable whenLost;

        LetterReceipt(Runnable whenLost) {
            this.whenLost = whenLost;
        }

        @Override
        public void arrived() {
            if (unacknowledged-- == Limits.UNACKNOWLEDGED_LETTERS) {
                wake();
            }
        }

        @Override
        public void lost() {
            whenLost.run();
        }
    }
}
