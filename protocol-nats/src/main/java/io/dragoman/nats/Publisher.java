package io.dragoman.nats;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Original;
import io.dragoman.api.protocol.ProtocolLimits;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import org.jspecify.annotations.Nullable;

/** Sends what one client publishes. A message that is refused costs nothing else. Confined to the connection's thread. */
final class Publisher {
    private final Session session;
    private final ClientOptions options;
    private final ProtocolLimits limits;
    private final Answers answers;
    private final Subscribers subscribers;

    // Most clients publish to one subject again and again.
    private String lastSubject = "";
    private @Nullable ReplySubject lastTarget;

    Publisher(Session session, ClientOptions options, ProtocolLimits limits, Answers answers, Subscribers subscribers) {
        this.session = session;
        this.options = options;
        this.limits = limits;
        this.answers = answers;
        this.subscribers = subscribers;
    }

    /** Takes over the bytes. */
    void publish(Line line, Bytes headers, Bytes payload) {
        Message message;
        try {
            message = read(line, headers, payload);
        } catch (IllegalArgumentException invalid) {
            answers.say(Output.error("Invalid Publish to \"" + line.first() + "\": " + invalid.getMessage()));
            return;
        }
        Answers.Place place = answers.await();
        session.send(message, refusal -> answer(line, place, refusal));
    }

    private Message read(Line line, Bytes headers, Bytes payload) {
        if (lastTarget == null || !lastSubject.equals(line.first())) {
            lastTarget = ReplySubject.parse(line.first());
            lastSubject = line.first();
        }
        Message.Builder message = Message.to(lastTarget.address())
                .correlation(lastTarget.correlation())
                .body(Body.untyped(payload));
        boolean headersSayAll = lastTarget.correlation() == null;
        if (line.hasOptional()) {
            // A service that hands a request on gives the reply subject that it was shown.
            ReplySubject replyTo = ReplySubject.parse(line.optional());
            message.replyTo(replyTo.address()).mandatory(options.noResponders());
            if (replyTo.correlation() != null) {
                message.correlation(replyTo.correlation());
                headersSayAll = false;
            }
        }
        if (headers.length() > 0) {
            new HeaderReader(headers, limits.headers()).copyInto(message, payload);
            message.original(headersSayAll ? new Original(HeaderWriter.ORIGINAL_FORMAT, headers) : null);
        }
        return message.build();
    }

    // In NATS it is no error that nobody listens, not even where a requester's temporary destination has gone.
    private void answer(Line line, Answers.Place place, @Nullable Refusal refusal) {
        if (refusal == null) {
            place.succeed();
        } else if (refusal.reason() == Refusal.Reason.NOT_FOUND) {
            if (options.noResponders() && line.hasOptional()) {
                subscribers.reportNoResponders(line.optional());
            }
            place.succeed();
        } else {
            String kind = refusal.reason() == Refusal.Reason.NOT_ALLOWED ? "Permissions Violation for" : "Refused";
            place.fail(kind + " Publish to \"" + line.first() + "\": " + refusal.description());
        }
    }
}
