package io.dragoman.interop.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The connections of one test, which are closed after it, and names that no other test uses. */
final class Peers implements AfterEachCallback {
    final String name = "n" + UUID.randomUUID().toString().replace("-", "");
    final String queue = "/queue/" + name;
    final String topic = "/topic/" + name;

    private final Broker broker;
    private final List<Peer> opened = new ArrayList<>();

    Peers(Broker broker) {
        this.broker = broker;
    }

    /** One that has sent nothing. */
    Peer open() {
        Peer peer = new Peer(broker.socket());
        opened.add(peer);
        return peer;
    }

    Peer connect(String... headers) {
        return connectAs("1.2", headers);
    }

    Peer connectAs(String version, String... headers) {
        String[] all = Stream.concat(Stream.of("accept-version:" + version), Stream.of(headers))
                .toArray(String[]::new);
        Peer peer = open().write("CONNECT", "", all);
        Peer.Frame answer = peer.read();
        assertThat(answer.command()).as("%s", answer).isEqualTo("CONNECTED");
        return peer;
    }

    /** Takes all that the queue holds. */
    List<String> drain(String destination) {
        Peer peer = connect().subscribe(destination);
        List<String> bodies = peer.bodiesUpToMarker(destination, "priority:0");
        peer.disconnect();
        return bodies;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        opened.forEach(peer -> peer.socket().close());
    }
}
