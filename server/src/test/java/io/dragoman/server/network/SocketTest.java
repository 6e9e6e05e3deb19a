package io.dragoman.server.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.server.config.Listener;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Plain TCP. */
class SocketTest extends SocketContract {
    @Override
    Streams open(Socket socket) throws Exception {
        return new Streams(socket.getInputStream(), socket.getOutputStream(), socket::shutdownOutput);
    }

    @Test
    void closingDoesNotWaitForeverForAClientThatDoesNotRead() throws Exception {
        openSession();
        send("fill " + FLOOD_BYTES + "\nquit\n");
        assertThat(channel().closeFuture().await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aTakenPortIsExplained() {
        assertThatThrownBy(() -> ports.openListener(Listener.at(address), List.of()))
                .hasMessageStartingWith("cannot listen on 127.0.0.1:" + address.getPort() + ": Address already in use");
    }
}
