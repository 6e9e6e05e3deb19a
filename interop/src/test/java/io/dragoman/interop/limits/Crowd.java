package io.dragoman.interop.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.interop.support.Broker;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Many loopback connections to a test's broker, which never read once they are in. */
final class Crowd implements AutoCloseable {
    private final InetSocketAddress broker;
    private final List<SocketChannel> members = new ArrayList<>();
    private final Selector writable = Selector.open();
    private final AtomicLong pouredBytes = new AtomicLong();
    private CompletableFuture<Void> pouring = CompletableFuture.completedFuture(null);
    private volatile boolean closing;

    /** What a member has yet to send: a piece so many times, and then an ending. */
    private static final class Stream {
        private final ByteBuffer ending;
        private ByteBuffer piece;
        private int times;

        Stream(ByteBuffer piece, int times, ByteBuffer ending) {
            this.piece = piece;
            this.times = times;
            this.ending = ending;
        }
    }

    Crowd(Broker broker) throws IOException {
        this.broker = new InetSocketAddress(Broker.HOST, broker.port());
    }

    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(ISO_8859_1));
    }

    SocketChannel connect() throws IOException {
        SocketChannel member = SocketChannel.open(broker);
        members.add(member);
        return member;
    }

    /** Connects, sends this, and reads until the broker has sent the marker. */
    SocketChannel join(String greeting, String marker) throws IOException {
        SocketChannel member = connect();
        member.write(bytes(greeting));
        member.socket().setSoTimeout(30_000);
        InputStream input = member.socket().getInputStream();
        StringBuilder answer = new StringBuilder();
        byte[] piece = new byte[4096];
        while (answer.indexOf(marker) < 0) {
            int length = input.read(piece);
            if (length < 0) {
                throw new AssertionError("closed after: " + answer);
            }
            answer.append(new String(piece, 0, length, ISO_8859_1));
        }
        return member;
    }

    SocketChannel join(Handmade protocol) throws IOException {
        return join(protocol.greeting(), protocol.welcome);
    }

    /** Once {@link #pour} is called, the member sends this as fast as the broker takes it. */
    void queue(SocketChannel member, ByteBuffer piece, int times, String ending) throws IOException {
        member.configureBlocking(false)
                .register(writable, SelectionKey.OP_WRITE, new Stream(piece.duplicate(), times, bytes(ending)));
    }

    void pour() {
        pouring = CompletableFuture.runAsync(this::pourUntilClosed, task -> new Thread(task).start());
    }

    long pouredBytes() {
        return pouredBytes.get();
    }

    @Override
    public void close() throws IOException {
        closing = true;
        writable.wakeup();
        pouring.join();
        writable.close();
        for (SocketChannel member : members) {
            if (member.isOpen()) {
                member.socket().setSoLinger(true, 0);
                member.close();
            }
        }
    }

    private void pourUntilClosed() {
        try {
            while (!closing) {
                writable.select(this::writeSome);
            }
        } catch (IOException unusable) {
            throw new AssertionError(unusable);
        }
    }

    private void writeSome(SelectionKey key) {
        Stream stream = (Stream) key.attachment();
        try {
            pouredBytes.addAndGet(((SocketChannel) key.channel()).write(stream.piece));
        } catch (IOException closedByTheBroker) {
            key.cancel();
            return;
        }
        if (stream.piece.hasRemaining()) {
            return;
        }
        if (--stream.times > 0) {
            stream.piece.rewind();
        } else if (stream.piece != stream.ending) {
            stream.piece = stream.ending;
        } else {
            key.cancel();
        }
    }
}
