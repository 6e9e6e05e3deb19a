package io.dragoman.fuzz;

import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.protocol.Protocol;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A plugin's decoder and state machine, and another plugin's encoder for the messages that come of it. The first bytes
 * of an input choose the circumstances, and the rest is what the client sends.
 */
final class ProtocolTarget implements Target {
    private static final int READ_SIZE = 0;
    private static final int WEB_SOCKET = 1;
    private static final int REFUSED_REQUEST = 2;
    private static final int ENDING = 3;
    private static final int RECEIVER = 4;
    private static final int CHOICES = 5;

    private static final List<Script> SCRIPTS =
            Stream.concat(Script.ALL.stream(), Script.UNRECOGNIZED.stream()).toList();
    private static final List<byte[]> RECEIVERS =
            SCRIPTS.stream().map(Script::receiver).toList();

    private final Script script;

    ProtocolTarget(Script script) {
        this.script = script;
    }

    @Override
    public boolean accepts(byte[] input) {
        Protocol protocol = script.protocol();
        if (input.length <= CHOICES || !isHandedTo(protocol, input)) {
            return false;
        }
        boolean framed = input[WEB_SOCKET] == 1 && !protocol.subprotocols().isEmpty();
        FakeKernel kernel = new FakeKernel(input[REFUSED_REQUEST]);
        FuzzedConnection host =
                new FuzzedConnection(protocol, framed ? protocol.subprotocols().get(0) : null, kernel);
        boolean wellFormed = script.feed(host, input, CHOICES, input[READ_SIZE]);
        switch (input[ENDING] & 3) {
            case 1 -> host.run(kernel::end);
            case 2 -> host.run(kernel::deleteDestination);
            case 3 -> host.fallSilent();
            default -> {}
        }
        host.answer();
        boolean accepted = host.finish() && wellFormed;
        if (!kernel.sent().isEmpty()) {
            deliver(kernel.sent(), Math.floorMod(input[RECEIVER], RECEIVERS.size()));
        }
        return accepted;
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] conversation : script.conversations()) {
            seeds.add(Wire.join(List.of(new byte[] {0, 0, 0, 0, (byte) seeds.size()}, conversation)));
        }
        seeds.add(Wire.join(List.of(new byte[] {7, 1, 0, 0, 0}, script.receiverOverWebSocket())));
        return seeds;
    }

    @Override
    public List<String> words() {
        return script.words();
    }

    private static boolean isHandedTo(Protocol protocol, byte[] input) {
        return protocol.speaksFirst()
                || protocol instanceof DatagramProtocol
                || protocol.recognize(Unpooled.wrappedBuffer(input, CHOICES, input.length - CHOICES))
                        == Protocol.Recognition.MINE;
    }

    /** No message may cost its receiver the connection. */
    private static void deliver(List<Message> messages, int receiver) {
        FakeKernel kernel = new FakeKernel(0);
        FuzzedConnection host = new FuzzedConnection(SCRIPTS.get(receiver).protocol(), null, kernel);
        SCRIPTS.get(receiver).feed(host, RECEIVERS.get(receiver), 0, -1);
        int before = kernel.deliveries();
        messages.forEach(kernel::publish);
        host.answer();
        if (!host.finish() || kernel.deliveries() == before) {
            throw new AssertionError("the messages did not reach a receiver");
        }
    }
}
