package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.nats.NatsProtocol;
import java.util.List;

/** A bar stands for a line end. */
final class NatsScript implements Script {
    private static final String CONNECT =
            "CONNECT {\"verbose\":false,\"headers\":true,\"no_responders\":true,\"user\":\"u\",\"pass\":\"p\",\"name\":\"n\"}|";
    private static final String HEADERS =
            "NATS/1.0|Content-Type: text/plain|k: =?UTF-8?B?w7w=?=|dragoman_priority: 7||";
    private static final String EXCHANGE = "SUB a.* 1|SUB $queue.q 2|SUB a.> group 3|SUB _INBOX.x.* 4|UNSUB 2 3|"
            + "PUB a.b 2|hi|PUB a%20b _INBOX.x.1 0||PUB $reply.eA.$queue.r 1|x|"
            + "HPUB a.b r " + wire(HEADERS).length + " " + (wire(HEADERS).length + 2) + "|" + HEADERS + "hi|"
            + "PING|PONG|UNSUB 1|UNSUB 3|";

    @Override
    public Protocol protocol() {
        return new NatsProtocol();
    }

    @Override
    public byte[] receiver() {
        return wire(CONNECT + "SUB $queue.q 1|");
    }

    @Override
    public List<byte[]> conversations() {
        return List.of(
                wire(CONNECT + EXCHANGE),
                wire("CONNECT {\"echo\":false,\"auth_token\":\"t\"}|" + EXCHANGE),
                wire("PUB a 1|x|"));
    }

    @Override
    public List<String> words() {
        return List.of(("\r\n \t %25 %00 %2A %0A .> .* $queue. $reply. $temp. NATS/1.0 503 Correlation-Id: JMSXGroupID:"
                        + " dragoman_expires: dragoman_body:text dragoman_persistent:true null [ { 999999999999999999")
                .split(" "));
    }

    private static byte[] wire(String text) {
        return text.replace("|", "\r\n").getBytes(UTF_8);
    }
}
