package io.dragoman.kernel.session;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import org.jspecify.annotations.Nullable;

/** The answer to one request. It travels to the kernel with the request, and back. */
final class Reply implements Answer {
    private final SessionProxy proxy;
    private final Completion completion;
    private final int weightBytes;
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

    @Override
    public SessionProxy proxy() {
        return proxy;
    }

    @Override
    public void arrive() {
        proxy.answered(weightBytes);
        completion.done(refusal);
    }
}
