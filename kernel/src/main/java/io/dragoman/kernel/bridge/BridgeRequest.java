package io.dragoman.kernel.bridge;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.advanced.BridgeEnd;

/** All that only a bridge's session can ask. Each but the last is a method of {@link BridgeEnd}. */
public sealed interface BridgeRequest {
    /** Roughly the memory that it takes while it is unanswered. */
    default int weightBytes() {
        return 128;
    }

    record Pass(Message message) implements BridgeRequest {
        @Override
        public int weightBytes() {
            return message.footprint();
        }
    }

    record Follow(AddressPattern source, long demand) implements BridgeRequest {}

    record WatchDemand(AddressPattern pattern) implements BridgeRequest {}

    record DropUnfollowed() implements BridgeRequest {}

    /** Dead-letters what this broker has refused, and a foreign one may not keep. */
    record GiveUp(Message message, String reason) implements BridgeRequest {
        @Override
        public int weightBytes() {
            return message.footprint();
        }
    }
}
