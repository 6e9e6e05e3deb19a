package io.dragoman.mqtt;

import io.dragoman.api.session.Refusal;

/** MQTT 5's reason codes, and which of them each packet has for a refusal. Older clients get what is nearest. */
final class ReasonCode {
    static final int SUCCESS = 0x00;
    static final int DISCONNECT_WITH_WILL = 0x04;
    static final int NO_MATCHING_SUBSCRIBERS = 0x10;
    static final int NO_SUBSCRIPTION_EXISTED = 0x11;
    static final int UNSPECIFIED_ERROR = 0x80;
    static final int MALFORMED_PACKET = 0x81;
    static final int PROTOCOL_ERROR = 0x82;
    static final int IMPLEMENTATION_SPECIFIC = 0x83;
    static final int UNSUPPORTED_VERSION = 0x84;
    static final int CLIENT_ID_NOT_VALID = 0x85;
    static final int BAD_USER_OR_PASSWORD = 0x86;
    static final int NOT_AUTHORIZED = 0x87;
    static final int SERVER_UNAVAILABLE = 0x88;
    static final int SERVER_BUSY = 0x89;
    static final int SERVER_SHUTTING_DOWN = 0x8B;
    static final int BAD_AUTHENTICATION_METHOD = 0x8C;
    static final int KEEP_ALIVE_TIMEOUT = 0x8D;
    static final int SESSION_TAKEN_OVER = 0x8E;
    static final int TOPIC_FILTER_INVALID = 0x8F;
    static final int TOPIC_NAME_INVALID = 0x90;
    static final int PACKET_ID_IN_USE = 0x91;
    static final int PACKET_ID_NOT_FOUND = 0x92;
    static final int RECEIVE_MAXIMUM_EXCEEDED = 0x93;
    static final int TOPIC_ALIAS_INVALID = 0x94;
    static final int PACKET_TOO_LARGE = 0x95;
    static final int QUOTA_EXCEEDED = 0x97;
    static final int ADMINISTRATIVE_ACTION = 0x98;
    static final int PAYLOAD_FORMAT_INVALID = 0x99;
    static final int USE_ANOTHER_SERVER = 0x9C;

    /** An older CONNACK has no code for this: the connection just closes. */
    static final int NO_RETURN_CODE = -1;

    private ReasonCode() {}

    static boolean isFailure(int code) {
        return code >= UNSPECIFIED_ERROR;
    }

    /** For PUBACK, PUBREC, SUBACK and UNSUBACK. */
    static int ofRequest(Refusal refusal) {
        return switch (refusal.reason()) {
            case NOT_AUTHENTICATED, NOT_ALLOWED -> NOT_AUTHORIZED;
            case LIMIT, TOO_SLOW -> QUOTA_EXCEEDED;
            case INVALID, UNSUPPORTED, DELETED -> IMPLEMENTATION_SPECIFIC;
            default -> UNSPECIFIED_ERROR;
        };
    }

    static int ofConnect(Refusal refusal) {
        return switch (refusal.reason()) {
            case NOT_AUTHENTICATED -> BAD_USER_OR_PASSWORD;
            case IN_USE, TAKEN_OVER -> SERVER_BUSY;
            case SHUTTING_DOWN -> SERVER_UNAVAILABLE;
            default -> ofRequest(refusal);
        };
    }

    static int ofDisconnect(Refusal refusal) {
        return switch (refusal.reason()) {
            case TAKEN_OVER -> SESSION_TAKEN_OVER;
            case SHUTTING_DOWN -> SERVER_SHUTTING_DOWN;
            case DELETED -> ADMINISTRATIVE_ACTION;
            default -> ofRequest(refusal);
        };
    }

    /** The return code of a CONNACK before MQTT 5. */
    static int toReturnCode(int code) {
        return switch (code) {
            case UNSUPPORTED_VERSION -> 1;
            case CLIENT_ID_NOT_VALID -> 2;
            case SERVER_UNAVAILABLE,
                    USE_ANOTHER_SERVER,
                    SERVER_BUSY,
                    QUOTA_EXCEEDED,
                    UNSPECIFIED_ERROR,
                    IMPLEMENTATION_SPECIFIC -> 3;
            case BAD_USER_OR_PASSWORD -> 4;
            case NOT_AUTHORIZED -> 5;
            default -> NO_RETURN_CODE;
        };
    }

    /** Whether the specification lists the code for this acknowledgement or DISCONNECT. */
    static boolean isDefined(PacketType type, int code) {
        if (type == PacketType.PUBREL || type == PacketType.PUBCOMP) {
            return code == SUCCESS || code == PACKET_ID_NOT_FOUND;
        }
        if (type == PacketType.DISCONNECT) {
            // Client libraries also send the failures that are listed for servers, and the effect is the same.
            return code == SUCCESS || code == DISCONNECT_WITH_WILL || isFailure(code);
        }
        return switch (code) {
            case SUCCESS, NO_MATCHING_SUBSCRIBERS, UNSPECIFIED_ERROR, IMPLEMENTATION_SPECIFIC, NOT_AUTHORIZED -> true;
            case TOPIC_NAME_INVALID, PACKET_ID_IN_USE, QUOTA_EXCEEDED, PAYLOAD_FORMAT_INVALID -> true;
            default -> false;
        };
    }
}
