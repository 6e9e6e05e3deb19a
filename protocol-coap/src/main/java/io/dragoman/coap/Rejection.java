package io.dragoman.coap;

import io.dragoman.api.session.Refusal;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Response;

/** A request cannot be carried out. It costs that request alone, which is answered with this code and cause. */
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The Max-Age of a 5.03 is when to try again. */
    private static final int RETRY_SECONDS = 2;

    private final ResponseCode code;

    Rejection(ResponseCode code, String cause) {
        super(cause, null, false, false);
        this.code = code;
    }

    static Response responseTo(Refusal refusal) {
        ResponseCode code = switch (refusal.reason()) {
            case INVALID -> ResponseCode.BAD_REQUEST;
            case UNSUPPORTED -> ResponseCode.NOT_IMPLEMENTED;
            case NOT_FOUND, DELETED -> ResponseCode.NOT_FOUND;
            case IN_USE -> ResponseCode.CONFLICT;
            case NOT_AUTHENTICATED -> ResponseCode.UNAUTHORIZED;
            case NOT_ALLOWED -> ResponseCode.FORBIDDEN;
            default -> ResponseCode.SERVICE_UNAVAILABLE;
        };
        Response response = Wire.error(code, refusal.description());
        if (code == ResponseCode.SERVICE_UNAVAILABLE) {
            response.getOptions().setMaxAge(RETRY_SECONDS);
        }
        return response;
    }

    Response response() {
        return Wire.error(code, String.valueOf(getMessage()));
    }
}
