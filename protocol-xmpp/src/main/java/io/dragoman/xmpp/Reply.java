package io.dragoman.xmpp;

import io.dragoman.api.session.Completion;
import org.jspecify.annotations.Nullable;

/**
 * The way back for one stanza. It holds nothing of the stanza's content, so it is cheap to keep while the broker works.
 *
 * @param from whom the stanza was addressed to, if anyone
 * @param wanted false for an error or a result, which must never be answered
 */
record Reply(
        Acknowledgements output,
        String kind,
        @Nullable String id,
        @Nullable Jid from,
        Jid to,
        boolean wanted,
        Runnable whenAnswered) {

    void result(@Nullable Element payload) {
        output.send(start("result").add(payload));
        whenAnswered.run();
    }

    void refuse(StanzaError error) {
        if (wanted) {
            output.send(errorStanza(error));
            whenAnswered.run();
        }
    }

    /** Runs the next step if the broker agrees, and otherwise refuses the stanza. */
    Completion unlessRefused(Runnable next) {
        return refusal -> {
            if (refusal == null) {
                next.run();
            } else {
                refuse(StanzaError.of(refusal));
            }
        };
    }

    /** Any thread may call this one. */
    Element errorStanza(StanzaError error) {
        // Chat clients tell a failure to join a room by this element.
        boolean aboutRoom =
                kind.equals("presence") && from != null && !from.domain().equals(to.domain());
        return start("error")
                .add(aboutRoom ? new Element("x", Namespaces.MUC) : null)
                .add(error.toElement());
    }

    private Element start(String type) {
        return Element.stanza(kind, type, from).set("id", id).set("to", to);
    }
}
