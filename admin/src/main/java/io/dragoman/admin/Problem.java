package io.dragoman.admin;

import io.netty.handler.codec.http.HttpResponseStatus;

/** Why a request is refused, answered in the form of RFC 9457. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int statusCode;

    Problem(HttpResponseStatus status, String detail) {
        super(detail, null, false, false);
        this.statusCode = status.code();
    }

    Answer answer() {
        HttpResponseStatus status = HttpResponseStatus.valueOf(statusCode);
        return Answer.of(status, "application/problem+json", json -> {
            json.writeStringField("title", status.reasonPhrase());
            json.writeNumberField("status", statusCode);
            json.writeStringField("detail", getMessage());
        });
    }
}
