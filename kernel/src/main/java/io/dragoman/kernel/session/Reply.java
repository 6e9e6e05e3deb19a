package io.dragoman.kernel.session;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.link.Piece;
import org.jspecify.annotations.Nullable;

/** The answer to one request. It travels to the kernel with the request, and back. */
final class Reply implements Answer {
    private final SessionProxy proxy;
    private final Completion completion;
    // The client's thread's.
    private int weightBytes;
    private boolean stopsInput;
    private @Nullable Refusal refusal;

    Reply(SessionProxy proxy, Completion completion, int weightBytes) {
        this.proxy = proxy;
        this.completion = completion;
        this.weightBytes = weightBytes;
    }

    Reply refuse(Refusal why) {
        refusal = why;
        return this;
    }

    /** On the client's thread: the request waits for room in a queue, and the kernel counts its memory from now on. */
    void heldBack(boolean pastAllowance) {
        proxy.answered(weightBytes);
        weightBytes = 0;
        stopsInput = pastAllowance;
        if (stopsInput) {
            proxy.countStoppers(1);
        }
        if (completion instanceof Piece.Patient patient) {
            patient.heldBack(stopsInput);
        }
    }

    @Override
    public SessionProxy proxy() {
        return proxy;
    }

    @Override
    public void arrive() {
        proxy.answered(weightBytes);
        if (stopsInput) {
            proxy.countStoppers(-1);
        }
        completion.done(refusal);
    }
}
