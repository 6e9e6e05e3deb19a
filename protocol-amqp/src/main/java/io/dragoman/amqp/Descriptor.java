package io.dragoman.amqp;

import java.util.HashMap;
import java.util.Map;

/** The described types that are read or written directly. A peer may give each by its code or by its name. */
final class Descriptor {
    static final int UNKNOWN = -1;

    private static final Map<String, Integer> BY_NAME = new HashMap<>();

    static final int OPEN = 0x10;
    static final int BEGIN = 0x11;
    static final int ATTACH = 0x12;
    static final int FLOW = 0x13;
    static final int TRANSFER = 0x14;
    static final int DISPOSITION = 0x15;
    static final int DETACH = 0x16;
    static final int END = 0x17;
    static final int CLOSE = 0x18;
    static final int ERROR = 0x1D;
    static final int RECEIVED = 0x23;
    static final int ACCEPTED = 0x24;
    static final int REJECTED = 0x25;
    static final int RELEASED = 0x26;
    static final int MODIFIED = 0x27;
    static final int COORDINATOR = 0x30;
    static final int DECLARE = 0x31;
    static final int DISCHARGE = 0x32;
    static final int TRANSACTIONAL_STATE = 0x34;
    static final int SASL_MECHANISMS = 0x40;
    static final int SASL_INIT = 0x41;
    static final int SASL_RESPONSE = 0x43;
    static final int SASL_OUTCOME = 0x44;
    static final int HEADER = 0x70;
    static final int DELIVERY_ANNOTATIONS = 0x71;
    static final int MESSAGE_ANNOTATIONS = 0x72;
    static final int PROPERTIES = 0x73;
    static final int APPLICATION_PROPERTIES = 0x74;
    static final int DATA = 0x75;
    static final int SEQUENCE = 0x76;
    static final int VALUE = 0x77;
    static final int FOOTER = 0x78;

    static {
        lists(OPEN, "open", "begin", "attach", "flow", "transfer", "disposition", "detach", "end", "close");
        lists(ERROR, "error");
        lists(RECEIVED, "received", "accepted", "rejected", "released", "modified", "source", "target");
        lists(COORDINATOR, "coordinator", "declare", "discharge", "declared", "transactional-state");
        lists(SASL_MECHANISMS, "sasl-mechanisms", "sasl-init", "sasl-challenge", "sasl-response", "sasl-outcome");
        lists(HEADER, "header");
        lists(PROPERTIES, "properties");
        lists(SEQUENCE, "amqp-sequence");
        BY_NAME.put("amqp:delivery-annotations:map", DELIVERY_ANNOTATIONS);
        BY_NAME.put("amqp:message-annotations:map", MESSAGE_ANNOTATIONS);
        BY_NAME.put("amqp:application-properties:map", APPLICATION_PROPERTIES);
        BY_NAME.put("amqp:data:binary", DATA);
        BY_NAME.put("amqp:amqp-value:*", VALUE);
        BY_NAME.put("amqp:footer:map", FOOTER);
    }

    private Descriptor() {}

    static int named(String name) {
        return BY_NAME.getOrDefault(name, UNKNOWN);
    }

    /** Names list types whose codes follow each other. */
    private static void lists(int firstCode, String... names) {
        for (int i = 0; i < names.length; i++) {
            BY_NAME.put("amqp:" + names[i] + ":list", firstCode + i);
        }
    }
}
