package io.dragoman.amqp;

import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.advanced.Dialer;

/** Bridges over AMQP 1.0, as the host finds them. */
public final class AmqpDialer implements Dialer {
    @Override
    public String name() {
        return "amqp";
    }

    @Override
    public boolean carriesDemand() {
        return true;
    }

    @Override
    public void dial(Connection connection, Caller caller) {
        new DialedBridge(connection, caller).start();
    }
}
