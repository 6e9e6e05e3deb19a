package io.dragoman.openwire;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import java.util.function.Function;
import org.apache.activemq.command.Command;
import org.apache.activemq.command.ExceptionResponse;
import org.apache.activemq.command.Response;
import org.jspecify.annotations.Nullable;

/** The answer to one command. Success is only told if the client asked; failure is told in any case. */
final class Reply implements Completion {
    private final CommandWriter out;
    private final int commandId;
    private final boolean awaited;

    Reply(CommandWriter out, Command command) {
        this.out = out;
        this.commandId = command.getCommandId();
        this.awaited = command.isResponseRequired();
    }

    boolean isAwaited() {
        return awaited;
    }

    @Override
    public void done(@Nullable Refusal refusal) {
        if (refusal == null) {
            succeed();
        } else {
            fail(Fault.of(refusal));
        }
    }

    /** A completion that tells a refusal in terms of its own. */
    Completion translating(Function<Refusal, Fault> translation) {
        return refusal -> {
            if (refusal == null) {
                succeed();
            } else {
                fail(translation.apply(refusal));
            }
        };
    }

    /** If the client waits, it hears once all that was asked of the session so far is on disk. */
    void succeedOnceStored(Session session) {
        if (awaited) {
            session.sync(this);
        }
    }

    void succeed() {
        if (awaited) {
            answer(new Response());
        }
    }

    void answer(Response response) {
        response.setCorrelationId(commandId);
        out.write(response);
    }

    void fail(Fault fault) {
        if (awaited) {
            answer(new ExceptionResponse(fault.toException()));
        } else {
            out.report(fault.toException());
        }
    }
}
