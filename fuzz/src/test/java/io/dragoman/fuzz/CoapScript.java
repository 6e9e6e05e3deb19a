package io.dragoman.fuzz;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.coap.CoapProtocol;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;

/**
 * An input is datagrams, each behind one byte that gives its size. No fuzzer would guess the broker's message ids, so
 * one of a single byte is completed to an empty message with the id of the last that the broker sent.
 */
final class CoapScript implements Script {
    private static final byte[] ACK = {0x60};
    private static final byte[] RESET = {0x70};

    @Override
    public DatagramProtocol protocol() {
        return new CoapProtocol();
    }

    @Override
    public byte[] receiver() {
        return datagrams(request(1, Code.GET, "$queue/q", "", options -> options.setObserve(0)), ACK);
    }

    @Override
    public List<byte[]> conversations() {
        return List.of(
                datagrams(
                        request(
                                1,
                                Code.GET,
                                "a/*",
                                "",
                                options -> options.setObserve(0).setBlock2(0, false, 0)),
                        ACK,
                        request(
                                2,
                                Code.PUT,
                                "a/b.c",
                                "x".repeat(16),
                                options -> options.setBlock1(0, true, 0).setSize1(20)),
                        request(3, Code.PUT, "a/b.c", "y".repeat(4), options -> options.setBlock1(0, false, 1)),
                        request(
                                4,
                                Code.POST,
                                "a/b",
                                "z".repeat(40),
                                options -> options.setContentFormat(50).addUriQuery("k=v")),
                        ACK,
                        request(5, Code.GET, "a/*", "", options -> options.setBlock2(0, false, 1)),
                        request(6, Code.GET, "a/*", "", options -> options.setBlock2(0, false, 2)),
                        ACK,
                        request(9, Code.GET, "a/*", "", options -> options.setObserve(1))),
                datagrams(
                        request(
                                1,
                                Code.GET,
                                "a",
                                "",
                                options -> options.setAccept(0).setUriQuery("user=u&password=p")),
                        request(2, Code.DELETE, "a", "", options -> options.setNoResponse(2)),
                        request(
                                3,
                                Code.GET,
                                "$queue/q",
                                "",
                                options -> options.setObserve(0).addUriQuery("selector=a=1")),
                        RESET));
    }

    @Override
    public List<String> words() {
        return List.of(
                "$queue",
                "$temp",
                "*",
                ">",
                "user=",
                "password=",
                "selector=",
                "\u0001`",
                "\u0001p",
                "\u00ff",
                "\u00d1\u000e");
    }

    /** Says whether each was a request or an answer, and none was rejected. */
    @Override
    public boolean feed(FuzzedConnection host, byte[] input, int from, int choice) {
        boolean wellFormed = true;
        for (int at = from; at < input.length; at += 1 + (input[at] & 0xFF)) {
            byte[] datagram = Arrays.copyOfRange(input, at + 1, Math.min(at + 1 + (input[at] & 0xFF), input.length));
            if (datagram.length == 1 && host.lastFrame.length >= Integer.BYTES) {
                datagram = new byte[] {datagram[0], 0, host.lastFrame[2], host.lastFrame[3]};
            } else {
                wellFormed &= screen(datagram);
            }
            host.read(datagram, 0, -1);
        }
        return wellFormed;
    }

    private boolean screen(byte[] datagram) {
        boolean[] asked = {false};
        protocol().screen(Unpooled.wrappedBuffer(datagram), new DatagramProtocol.Stranger() {
            @Override
            public boolean admit(Bytes proof) {
                asked[0] = true;
                return false;
            }

            @Override
            public Bytes challenge() {
                return Bytes.wrap(new byte[Long.BYTES]);
            }

            // The challenge to a request without a path is larger, and the host drops it.
            @Override
            public void reply(Bytes answer) {
                if (!asked[0] && answer.length() > MAX_AMPLIFICATION * datagram.length) {
                    throw new AssertionError(answer.length() + " bytes reject " + datagram.length);
                }
            }
        });
        return asked[0];
    }

    /** Ids that differ by eight have one token. */
    private static byte[] request(int id, Code code, String path, String payload, UnaryOperator<OptionSet> options) {
        Request request = new Request(code);
        options.apply(request.getOptions().setUriPath(path));
        request.setPayload(payload).setToken(new byte[] {(byte) (id & 7)}).setMID(id);
        return new UdpDataSerializer().getByteArray(request);
    }

    private static byte[] datagrams(byte[]... all) {
        return Wire.join(Stream.of(all)
                .map(one -> ByteBuffer.allocate(1 + one.length)
                        .put((byte) one.length)
                        .put(one)
                        .array())
                .toList());
    }
}
