package io.dragoman.server.network;

import io.netty.util.concurrent.EventExecutor;

/**
 * Ends each batch of a plugin's work, whether a read, the kernel's answers or a timer began it: one flush for all that
 * was written, and one look at the memory that the connection now holds. Confined to the connection's event loop.
 */
final class Batches {
    private final EventExecutor thread;
    private final Transport transport;
    private final Output output;
    private final Gate gate;
    private final Timers timers;
    private final InputShare share;
    private boolean flushIsDue;

    Batches(EventExecutor thread, Transport transport, Gate gate, Timers timers, InputShare share) {
        this.thread = thread;
        this.transport = transport;
        this.output = transport.output();
        this.gate = gate;
        this.timers = timers;
        this.share = share;
    }

    /** The caller is about to run the plugin, and will {@link #end} the batch afterwards. */
    void start() {
        flushIsDue = true;
    }

    /** Covers a plugin that writes from a timer of its own, which no batch of the host's surrounds. */
    void ensureEnd() {
        if (!flushIsDue) {
            flushIsDue = true;
            thread.execute(this::end);
        }
    }

    void end() {
        end(false);
    }

    /** What the kernel's answers make a plugin write is in the kernel's budget. */
    void end(boolean ofTheKernel) {
        flushIsDue = false;
        boolean pluginWrote = transport.framing().endBatch();
        if (output.flush(ofTheKernel)) {
            if (pluginWrote) {
                timers.noteOutput();
            }
            gate.holdForOutput(output.overfull());
        }
        share.settle();
    }

    /** The socket has been read. Over WebSocket, only the reader knows whether that was more than pings and pongs. */
    void endRead() {
        if (transport.isWebSocket()) {
            timers.noteSignOfLife();
        } else {
            timers.noteInput();
        }
        end();
    }
}
