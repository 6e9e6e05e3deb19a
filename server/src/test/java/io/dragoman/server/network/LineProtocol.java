package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.dragoman.api.message.Address;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.Protocol;
import io.dragoman.api.protocol.ProtocolViolation;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A protocol of one command on each line, which lets a test's client make a plugin use every part of its host. */
final class LineProtocol implements Protocol {
    /** What the plugin has been told to note, and "inactive" at the end of each connection. */
    final List<String> notes = new CopyOnWriteArrayList<>();

    volatile Connection latest;
    volatile boolean startsTls;
    volatile boolean speaksFirst;

    @Override
    public String name() {
        return "line";
    }

    @Override
    public List<String> subprotocols() {
        return List.of("line2", "line1");
    }

    @Override
    public boolean startsTls() {
        return startsTls;
    }

    @Override
    public Recognition recognize(ByteBuf firstBytes) {
        String start = firstBytes.toString(firstBytes.readerIndex(), Math.min(4, firstBytes.readableBytes()), US_ASCII);
        if (start.equals("line")) {
            return Recognition.MINE;
        }
        return "line".startsWith(start) ? Recognition.NEED_MORE : Recognition.NOT_MINE;
    }

    @Override
    public void serve(Connection connection) {
        latest = connection;
        connection.pipeline().addLast(new Conversation(connection));
        if (speaksFirst) {
            connection.output(0).writeCharSequence("hello\n", US_ASCII);
        }
    }

    @Override
    public boolean speaksFirst() {
        return speaksFirst;
    }

    private final class Conversation extends ByteToMessageDecoder implements SessionListener {
        private final Connection connection;
        private boolean waiting;

        Conversation(Connection connection) {
            this.connection = connection;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
            int length = waiting ? -1 : in.bytesBefore((byte) '\n');
            if (length >= 0) {
                String[] words = in.readCharSequence(length + 1, US_ASCII)
                        .toString()
                        .strip()
                        .split(" ", 2);
                obey(context, words[0], words[words.length - 1]);
                if (words[0].equals("secure")) {
                    in.skipBytes(in.readableBytes());
                }
            }
        }

        @Override
        protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
            if (in.isReadable()) {
                connection.abort("half a line");
            }
            notes.add("inactive");
        }

        @Override
        public void opened(Session session, boolean resumed) {
            waiting = false;
            say("welcome");
        }

        @Override
        public void deleted(Address address) {
            notes.add("deleted " + address);
        }

        @Override
        public void ended(Refusal why) {
            say("ended " + why.reason());
        }

        private void obey(ChannelHandlerContext context, String command, String argument) {
            switch (command) {
                case "line" -> {}
                case "hello" -> {
                    waiting = true;
                    connection.negotiation().login(null, null, this::loggedIn);
                }
                case "open" -> openSession();
                case "leave" -> connection.negotiation().endSession();
                case "secure" -> {
                    say("proceed");
                    connection.negotiation().startTls();
                }
                case "hex" -> connection.output(0).writeBytes(HexFormat.of().parseHex(argument));
                case "text" -> connection.framing().endFrame(true);
                case "binary" -> connection.framing().endFrame(false);
                case "note" -> notes.add(argument);
                case "echo" -> say(argument);
                case "pipe" -> context.writeAndFlush(Unpooled.copiedBuffer(argument + "\n", US_ASCII));
                case "fill" -> connection.output(0).writeZero(Integer.parseInt(argument));
                case "expect" -> connection.expectInputEvery(Duration.parse(argument), () -> say("too quiet"));
                case "beat" -> connection.sendOutputEvery(Duration.parse(argument), () -> say("beat"));
                case "hold" -> connection.input().noteHeld(Long.parseLong(argument));
                case "expand" -> say(String.valueOf(connection.input().mayExpand(Long.parseLong(argument))));
                case "quit" -> connection.close();
                case "shut" -> context.close();
                case "bug" -> throw new IllegalStateException("a bug");
                default -> throw new ProtocolViolation("unknown command " + command);
            }
        }

        private void loggedIn(Refusal refusal) {
            if (refusal == null) {
                openSession();
            } else {
                waiting = false;
                say("refused: " + refusal.description());
            }
        }

        private void openSession() {
            connection.negotiation().openSession(SessionOptions.of("line", "id", SessionOptions.Claim.NONE), this);
        }

        private void say(String text) {
            connection.output(text.length() + 1).writeCharSequence(text + "\n", US_ASCII);
        }
    }
}
