package io.dragoman.coap;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.testing.host.FakeDelivery;
import io.dragoman.testing.host.FakeHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.Type;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.serialization.UdpDataParser;

/** A peer that sends and hears single messages, on a fake host whose clock the test moves. */
final class Device extends FakeHost {
    static final int MAX_MESSAGE_BYTES = 3000;

    private final List<Message> heard = new ArrayList<>();
    private int lastId;

    Device() {
        super(new CoapProtocol(), MAX_MESSAGE_BYTES);
        channel.freezeTime();
    }

    /** A confirmable request with an id and a token of its own. */
    Request request(Code code, String pathAndQuery) {
        Request request = new Request(code, Type.CON);
        String[] parts = pathAndQuery.split("\\?");
        request.getOptions().setUriPath(parts[0]).setUriQuery(parts.length > 1 ? parts[1] : "");
        request.setMID(++lastId).setToken(new byte[] {(byte) (lastId >> 8), (byte) lastId});
        return request;
    }

    Device send(Message message) {
        input(Wire.write(message, message.getType(), message.getMID()));
        return this;
    }

    /** Sends it, lets the broker agree to everything, and returns the one answer. */
    Response ask(Request request) {
        send(request).answerAll();
        return (Response) hearOne();
    }

    Request observe(String path) {
        Request request = request(Code.GET, path).setObserve();
        assertThat(ask(request).isNotification()).isTrue();
        return request;
    }

    FakeDelivery deliver(String address, byte[] body) {
        return deliverToConsumer(io.dragoman.api.message.Message.to(Address.parse(address))
                .body(Body.bytes(Bytes.wrap(body)))
                .build());
    }

    void reply(Type type, Message to) {
        input(Wire.write(Wire.empty(), type, to.getMID()));
    }

    /** What has been sent to it since the last call. */
    List<Message> hear() {
        List<Message> all = List.copyOf(heard);
        heard.clear();
        return all;
    }

    Message hearOne() {
        List<Message> all = hear();
        assertThat(all).hasSize(1);
        return all.get(0);
    }

    /** In steps of a second, so that a timer which is set by another fires too. */
    void pass(Duration time) {
        for (long i = 0; i < time.toSeconds(); i++) {
            now += 1000;
            channel.advanceTimeBy(1, TimeUnit.SECONDS);
            channel.runPendingTasks();
        }
    }

    @Override
    public void endFrame(boolean text) {
        byte[] datagram = flush();
        assertThat(datagram.length).isLessThanOrEqualTo(1152);
        if (!closed) {
            heard.add(new UdpDataParser().parseMessage(datagram));
        }
    }
}
