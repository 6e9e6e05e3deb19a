package io.dragoman.api.protocol;

import io.dragoman.api.protocol.advanced.InputControl;
import io.dragoman.api.protocol.advanced.Pile;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.jspecify.annotations.Nullable;

/**
 * The first handler of a protocol, which a plugin extends. It keeps what has arrived of an incomplete frame, holds input
 * back while a login is under way, and drops it once the connection is closed. Unlike Netty's own decoders it keeps little
 * more memory than the waiting bytes need, and {@link InputControl#noteHeld tells the host} how much that is.
 *
 * <p>Threading: confined to the connection's thread. Buffers: it owns them all, and lends one for each call.
 */
public abstract class InputDecoder extends ChannelInboundHandlerAdapter {
    /** So small a buffer is kept as it is, however little of it is unread. */
    private static final int SMALL_BYTES = 4 << 10;

    /** Up to this, waiting bytes are kept in one piece of memory, which is quicker to read. */
    private static final int FLAT_BYTES = 512 << 10;

    private final Connection connection;

    // At most one of these holds bytes, and neither does while they are lent.
    private @Nullable ByteBuf flat;
    private @Nullable Pile pile;

    private boolean ended;

    /** One that reads this connection, once it has been added to its pipeline. */
    protected InputDecoder(Connection connection) {
        this.connection = connection;
    }

    /**
     * Takes one frame, or leaves the input unread if that is incomplete. If it took anything, it is called again with the
     * rest; otherwise once more has arrived, perhaps at another index. There is always at least one byte to read.
     */
    protected abstract void decode(ByteBuf input);

    /**
     * No more will come, so free what is held elsewhere. It is called once, with the start of a frame that the client cut
     * short, or else with nothing. Unless overridden, it logs such a frame.
     */
    protected void decodeLast(ByteBuf input) {
        if (input.isReadable()) {
            connection.abort("the input ended " + input.readableBytes() + " bytes into a frame");
        }
    }

    /** The memory that the plugin keeps for this connection's traffic elsewhere, such as a message's earlier frames. */
    protected long heldElsewhereBytes() {
        return 0;
    }

    /** Tells the host what is held. That happens by itself after each read. */
    public final void reportHeld() {
        connection
                .input()
                .noteHeld((ended ? 0 : heldElsewhereBytes())
                        + (pile != null ? pile.footprint() : flat != null ? flat.capacity() : 0));
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf arrived = (ByteBuf) message;
        if (ended) {
            arrived.release();
        } else if (flat == null && pile == null) {
            decodeFlat(context, arrived);
        } else {
            try {
                withRoomFor(context, arrived.readableBytes()).writeBytes(arrived);
            } finally {
                arrived.release();
            }
            decodeWaiting(context);
        }
        reportHeld();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ended = true;
        ByteBuf rest = takeWaiting();
        try {
            decodeLast(connection.input().state() == InputControl.State.OPEN ? rest : Unpooled.EMPTY_BUFFER);
        } finally {
            rest.release();
        }
        reportHeld();
        context.fireChannelInactive();
    }

    @Override
    public final void handlerRemoved(ChannelHandlerContext context) {
        ended = true;
        takeWaiting().release();
    }

    private ByteBuf withRoomFor(ChannelHandlerContext context, int moreBytes) {
        if (pile != null) {
            return pile.withRoomFor(moreBytes);
        }
        if (flat != null && flat.writableBytes() >= moreBytes && flat.refCnt() == 1 && !flat.isReadOnly()) {
            return flat;
        }
        ByteBuf earlier = takeWaiting();
        try {
            int earlierBytes = earlier.readableBytes();
            if (earlierBytes + moreBytes > FLAT_BYTES) {
                pile = new Pile(connection);
                return pile.withRoomFor(earlierBytes + moreBytes).writeBytes(earlier);
            }
            flat = context.alloc().ioBuffer(Math.min(earlierBytes + Math.max(earlierBytes, moreBytes), FLAT_BYTES));
            return flat.writeBytes(earlier);
        } finally {
            earlier.release();
        }
    }

    private void decodeWaiting(ChannelHandlerContext context) {
        Pile large = pile;
        ByteBuf input = takeWaiting();
        if (large == null) {
            decodeFlat(context, input);
            return;
        }
        try {
            decodeAll(input);
        } finally {
            if (input.readableBytes() > FLAT_BYTES && !ended) {
                large.releaseWhatIsRead();
                pile = large;
            } else {
                keepCopy(context, input);
            }
        }
    }

    private void decodeFlat(ChannelHandlerContext context, ByteBuf input) {
        try {
            decodeAll(input);
        } finally {
            // A few bytes must not keep a large buffer.
            if (input.isReadable() && input.capacity() <= Math.max(2 * input.readableBytes(), SMALL_BYTES) && !ended) {
                flat = input;
            } else {
                keepCopy(context, input);
            }
        }
    }

    private void decodeAll(ByteBuf input) {
        InputControl control = connection.input();
        int leftBytes = Integer.MAX_VALUE;
        while (input.isReadable() && input.readableBytes() < leftBytes && control.state() == InputControl.State.OPEN) {
            leftBytes = input.readableBytes();
            decode(input);
        }
        if (control.state() == InputControl.State.CLOSED) {
            input.skipBytes(input.readableBytes());
        }
    }

    private void keepCopy(ChannelHandlerContext context, ByteBuf input) {
        try {
            if (input.isReadable() && !ended) {
                flat = context.alloc().ioBuffer(input.readableBytes()).writeBytes(input);
            }
        } finally {
            input.release();
        }
    }

    private ByteBuf takeWaiting() {
        ByteBuf waiting = pile != null ? pile.bytes() : flat != null ? flat : Unpooled.EMPTY_BUFFER;
        pile = null;
        flat = null;
        return waiting;
    }
}
