package io.dragoman.stomp;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.InputDecoder;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;

/**
 * Cuts a connection's input into frames for its {@link Conversation}. Line ends between frames are heart-beats.
 *
 * <p>Threading: confined to the connection's thread. Buffers: a body waits in the decoder's own buffer until all of it
 * has arrived, so a {@code content-length} alone costs no memory. It is then copied into an array that is handed on.
 */
final class FrameReader extends InputDecoder {
    private static final int UNTIL_NUL = -1;

    private final Conversation conversation;
    private final Frame frame = new Frame();
    private final HeadParser head;

    private boolean inBody;
    private int maxBodyBytes;
    private int contentLength;
    private int searchedBytes;

    FrameReader(Conversation conversation) {
        super(conversation.connection());
        this.conversation = conversation;
        this.head = new HeadParser(frame, conversation.connection().limits());
    }

    static boolean isLineEnd(byte value) {
        return value == '\n' || value == '\r';
    }

    @Override
    protected void decode(ByteBuf input) {
        try {
            if (conversation.isEnding()) {
                input.skipBytes(input.readableBytes());
            } else if (inBody || readHead(input)) {
                readBody(input);
            }
        } catch (Fault fault) {
            conversation.fail(String.valueOf(fault.getMessage()), frame.text(Header.RECEIPT));
            input.skipBytes(input.readableBytes());
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
        conversation.inputPaused();
        super.channelReadComplete(context);
    }

    @Override
    protected void decodeLast(ByteBuf input) {
        if (head.hasBegun()) {
            String cause = inBody && contentLength != UNTIL_NUL
                    ? "the input ended within a body of content-length " + contentLength
                    : "the input ended within a frame";
            conversation.fail(cause, frame.text(Header.RECEIPT));
        }
        conversation.inputEnded();
        head.reset();
    }

    @Override
    protected long heldElsewhereBytes() {
        return head.footprint();
    }

    private boolean readHead(ByteBuf input) {
        if (!head.hasBegun()) {
            while (input.isReadable() && isLineEnd(input.getByte(input.readerIndex()))) {
                input.skipBytes(1);
            }
        }
        if (!head.read(input, conversation.version())) {
            return false;
        }
        maxBodyBytes = conversation.admit(frame.command());
        long announced = frame.number(Header.CONTENT_LENGTH, 0, UNTIL_NUL);
        if (announced > maxBodyBytes) {
            throw tooLarge("its content-length is " + announced);
        }
        contentLength = (int) announced;
        searchedBytes = 0;
        inBody = true;
        return true;
    }

    private void readBody(ByteBuf input) {
        int length = contentLength == UNTIL_NUL ? lengthUntilNul(input) : contentLength;
        if (length < 0 || length >= input.readableBytes()) {
            return;
        }
        if (input.getByte(input.readerIndex() + length) != 0) {
            throw new Fault("the content-length of " + length + " is wrong: no NUL follows that many bytes");
        }
        Bytes body = Bytes.EMPTY;
        if (length > 0) {
            byte[] bytes = new byte[length];
            input.getBytes(input.readerIndex(), bytes);
            body = Bytes.wrap(bytes);
        }
        input.skipBytes(length + 1);
        conversation.handle(frame, body);
        inBody = false;
        head.reset();
    }

    /** Negative while the end has not arrived. */
    private int lengthUntilNul(ByteBuf input) {
        int start = input.readerIndex();
        int nul = input.indexOf(start + searchedBytes, input.writerIndex(), (byte) 0);
        searchedBytes = nul < 0 ? input.readableBytes() : nul - start;
        if (searchedBytes > maxBodyBytes) {
            throw tooLarge("no NUL has ended it");
        }
        return nul < 0 ? -1 : searchedBytes;
    }

    private Fault tooLarge(String evidence) {
        return new Fault("the body of " + frame.command() + " has at most " + maxBodyBytes + " bytes"
                + (frame.command() == Command.SEND ? " (limits.max_message_size)" : "") + ", and " + evidence);
    }
}
