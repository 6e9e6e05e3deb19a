package io.dragoman.kernel.link;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.advanced.BridgeEnd;
import io.dragoman.kernel.bridge.BridgeRequest;
import java.util.function.Consumer;

/** A session as one end of a bridge. Confined to the connection's thread. */
record SessionEnd(WholeSession session) implements BridgeEnd {
    @Override
    public void pass(Message message, Consumer<Settlement> outcome) {
        session.ask(
                new BridgeRequest.Pass(message),
                refusal ->
                        outcome.accept(refusal == null ? Settlement.ACCEPT : Settlement.reject(refusal.description())));
    }

    @Override
    public void follow(AddressPattern source, long demand, Completion completion) {
        session.ask(new BridgeRequest.Follow(source, demand), completion);
    }

    @Override
    public void watchDemand(AddressPattern pattern, Completion completion) {
        session.ask(new BridgeRequest.WatchDemand(pattern), completion);
    }

    @Override
    public void dropUnfollowed() {
        session.ask(new BridgeRequest.DropUnfollowed(), Completion.IGNORED);
    }
}
