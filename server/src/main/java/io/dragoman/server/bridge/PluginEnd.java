package io.dragoman.server.bridge;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import java.util.function.Consumer;

/** The far side, called as a plugin's code must be: a fault costs the connection, and after that nothing runs. */
record PluginEnd(BridgeEnd plugin, DialedConnection connection) implements BridgeEnd {
    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        connection.runPlugin(() -> plugin.pass(message, outcome));
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        connection.runPlugin(() -> plugin.follow(source, demand, completion));
    }

    @Override
    public void watchDemand(AddressPattern pattern, Completion completion) {
        connection.runPlugin(() -> plugin.watchDemand(pattern, completion));
    }

    @Override
    public void dropUnfollowed() {
        connection.runPlugin(plugin::dropUnfollowed);
    }
}
