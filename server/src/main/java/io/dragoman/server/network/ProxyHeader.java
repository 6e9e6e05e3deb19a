package io.dragoman.server.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.api.protocol.ProtocolViolation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the header with which a proxy names its client, in version 1 or 2 of HAProxy's PROXY protocol, and then leaves
 * the pipeline. Netty's decoder waits for a whole line from a client that sends no header, and parses every extension;
 * this one refuses such a client at its first byte, and skips the extensions.
 *
 * <p>Confined to the connection's event loop.
 */
final class ProxyHeader extends ByteToMessageDecoder {
    private static final String TEXT_START = "PROXY ";
    private static final int MAX_TEXT_BYTES = 107;
    private static final Pattern TEXT = Pattern.compile(
            "PROXY (?:UNKNOWN[^\n]*|TCP([46]) ([\\p{XDigit}.:]+) [\\p{XDigit}.:]+ ([0-9]{1,5}) [0-9]{1,5})\r\n");

    private static final String BINARY_START = "\r\n\r\n\0\r\nQUIT\n";
    private static final int FIXED_BINARY_BYTES = 16;
    private static final int MAX_BINARY_BYTES = 4096;
    private static final int LOCAL_COMMAND = 0x20;
    private static final int PROXY_COMMAND = 0x21;
    private static final int TCP_OVER_IPV4 = 0x11;
    private static final int TCP_OVER_IPV6 = 0x21;

    private final Consumer<InetSocketAddress> onClient;
    private boolean refused;

    /** {@code onClient} hears nothing if the proxy speaks for itself, as in a health check. */
    ProxyHeader(Consumer<InetSocketAddress> onClient) {
        this.onClient = onClient;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> unused) {
        try {
            if (!refused && read(input)) {
                context.pipeline().remove(this);
                return;
            }
        } catch (ProtocolViolation violation) {
            refused = true;
            context.fireExceptionCaught(violation);
        }
        if (refused) {
            input.skipBytes(input.readableBytes());
        }
    }

    /** Consumes the header, or nothing if it is incomplete. */
    private boolean read(ByteBuf input) {
        String start = input.toString(input.readerIndex(), Math.min(input.readableBytes(), MAX_TEXT_BYTES), ISO_8859_1);
        if (start.startsWith(TEXT_START)) {
            return readText(input, start);
        }
        if (start.startsWith(BINARY_START)) {
            return input.isReadable(FIXED_BINARY_BYTES) && readBinary(input);
        }
        if (TEXT_START.startsWith(start) || BINARY_START.startsWith(start)) {
            return false;
        }
        throw new ProtocolViolation("it did not start with a PROXY header, and this port has listener.proxy_protocol");
    }

    private boolean readText(ByteBuf input, String start) {
        int length = start.indexOf('\n') + 1;
        if (length == 0 && start.length() < MAX_TEXT_BYTES) {
            return false;
        }
        Matcher line = TEXT.matcher(start.substring(0, length));
        if (!line.matches()) {
            throw malformed("it is not a line such as PROXY TCP4 192.0.2.1 192.0.2.2 50000 1883");
        }
        if (line.group(1) != null) {
            byte[] address = NetUtil.createByteArrayFromIpAddressString(line.group(2));
            int port = Integer.parseInt(line.group(3));
            if (address == null || line.group(2).contains(":") != line.group(1).equals("6") || port > 0xFFFF) {
                throw malformed("it has no IPv" + line.group(1) + " address and port for the client");
            }
            found(address, port);
        }
        input.skipBytes(length);
        return true;
    }

    private boolean readBinary(ByteBuf input) {
        int fields = input.readerIndex() + BINARY_START.length();
        int command = input.getUnsignedByte(fields);
        int family = input.getUnsignedByte(fields + 1);
        int length = input.getUnsignedShort(fields + 2);
        if (command != LOCAL_COMMAND && command != PROXY_COMMAND) {
            throw malformed("its version or command is unknown");
        }
        if (FIXED_BINARY_BYTES + length > MAX_BINARY_BYTES) {
            throw malformed("it is longer than " + MAX_BINARY_BYTES + " bytes");
        }
        if (!input.isReadable(FIXED_BINARY_BYTES + length)) {
            return false;
        }
        ByteBuf rest = input.skipBytes(FIXED_BINARY_BYTES).readSlice(length);
        if (command == PROXY_COMMAND && (family == TCP_OVER_IPV4 || family == TCP_OVER_IPV6)) {
            int addressBytes = family == TCP_OVER_IPV4 ? 4 : 16;
            if (length < 2 * (addressBytes + Short.BYTES)) {
                throw malformed("it is too short for its addresses");
            }
            found(ByteBufUtil.getBytes(rest, 0, addressBytes), rest.getUnsignedShort(2 * addressBytes));
        }
        return true;
    }

    private void found(byte[] address, int port) {
        try {
            onClient.accept(new InetSocketAddress(InetAddress.getByAddress(address), port));
        } catch (UnknownHostException impossible) {
            throw new IllegalStateException("an address has 4 bytes or 16", impossible);
        }
    }

    private static ProtocolViolation malformed(String cause) {
        return new ProtocolViolation("its PROXY header is malformed: " + cause);
    }
}
