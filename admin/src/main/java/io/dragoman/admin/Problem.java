package io.dragoman.admin;

import io.dragoman.api.session.Refusal;
import io.dragoman.kernel.limit.Refused;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Why a request is refused, answered in the form of RFC 9457. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int statusCode;
    private final @Nullable String field;

    Problem(HttpResponseStatus status, String detail) {
        this(status, detail, null);
    }

    private Problem(HttpResponseStatus status, String detail, @Nullable String field) {
        super(detail, null, false, false);
        this.statusCode = status.code();
        this.field = field;
    }

    /** For a wrong parameter or field of the body. The complaint is a sentence's rest, after the name. */
    static Problem inField(String field, String complaint) {
        return new Problem(HttpResponseStatus.BAD_REQUEST, field + " " + complaint + ".", field);
    }

    static Problem missing(Object thing) {
        return new Problem(HttpResponseStatus.NOT_FOUND, "There is no " + thing + ".");
    }

    static Problem of(Refusal refusal) {
        if (refusal.reason() == Refusal.Reason.SHUTTING_DOWN) {
            return new Problem(
                    HttpResponseStatus.SERVICE_UNAVAILABLE, "Unavailable for now: " + refusal.description() + ".");
        }
        HttpResponseStatus status = switch (refusal.reason()) {
            case NOT_FOUND -> HttpResponseStatus.NOT_FOUND;
            case INVALID -> HttpResponseStatus.BAD_REQUEST;
            default -> HttpResponseStatus.CONFLICT;
        };
        return new Problem(status, "Refused: " + refusal.description() + ".");
    }

    /** Runs a parser that throws {@link IllegalArgumentException}, and blames the field for that. */
    static <T> T parsing(String field, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | Refused malformed) {
            throw inField(field, "is not valid: " + malformed.getMessage());
        }
    }

    Answer answer() {
        HttpResponseStatus status = HttpResponseStatus.valueOf(statusCode);
        return Answer.of(status, "application/problem+json", json -> {
            json.writeStringField("title", status.reasonPhrase());
            json.writeNumberField("status", statusCode);
            json.writeStringField("detail", getMessage());
            if (field != null) {
                json.writeStringField("field", field);
            }
        });
    }
}
