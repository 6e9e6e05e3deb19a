package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.protocol.Protocol;
import io.dragoman.stomp.StompProtocol;
import java.util.List;
import java.util.stream.Stream;

final class StompScript implements Script {
    /** One frame on each line, with a space for each line end. */
    private static final String EXCHANGE = """
            SUBSCRIBE id:s destination:/queue/q ack:client selector:a=1 activemq.prefetchSize:9 receipt:1 \s
            SUBSCRIBE id:d destination:/topic/a.> durable-subscription-name:d ack:client-individual \s
            SUBSCRIBE id:b destination:/queue/q browser:true \s
            SEND destination:/topic/a.b,/queue/q persistent:true reply-to:/temp-queue/r k:v\\c priority:7  héllo
            BEGIN transaction:t \s
            SEND destination:q transaction:t content-length:2 content-type:text/plain correlation-id:1  hi
            ACK id:1 message-id:ID:1 subscription:s transaction:t \s
            COMMIT transaction:t receipt:2 \s
            BEGIN transaction:u \s
            NACK id:1 message-id:ID:1 subscription:s transaction:u \s
            ABORT transaction:u \s
            UNSUBSCRIBE id:s \s
            DISCONNECT receipt:3 \s
            """;

    @Override
    public Protocol protocol() {
        return new StompProtocol();
    }

    @Override
    public byte[] receiver() {
        return conversation("1.2", "SUBSCRIBE id:s destination:/queue/q  \n");
    }

    @Override
    public List<byte[]> conversations() {
        return Stream.of("1.0", "1.1", "1.2")
                .flatMap(version -> Stream.of(
                        conversation(version, EXCHANGE), conversation(version, "SEND destination:q k:v  x\n")))
                .toList();
    }

    @Override
    public List<String> words() {
        return List.of(
                ("STOMP\n \r\n \n\n\0 \\n \\r \\\\ /temp-topic/ /topic/ /queue/ queue:// $temp. amq-msg-type:bytes\n"
                                + " expires: timestamp: type: JMSXGroupID: AMQ_SCHEDULED_DELAY: activemq.exclusive:true\n"
                                + " activemq.noLocal:true\n activemq.retroactive:true\n activemq.priority: subscription-name:"
                                + " activemq.maximumPendingMessageLimit: activemq.subscriptionName: durable:true\n"
                                + " shared:true\n 9223372036854775807 2147483648 -1")
                        .split(" "));
    }

    private static byte[] conversation(String version, String frames) {
        String connect = "CONNECT accept-version:" + version + " login:u passcode:p client-id:c heart-beat:999,999  \n";
        return (connect + frames).replace('\n', '\0').replace(' ', '\n').getBytes(UTF_8);
    }
}
