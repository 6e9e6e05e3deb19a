package io.dragoman.amqp;

import io.dragoman.api.message.Bytes;

/** Finds the sections of a checked message, and refuses a message whose sections are unknown or out of order. */
final class Sections {
    /** The name under which a sender's bytes are stored: its sections, but for the delivery annotations. */
    static final String FORMAT = "amqp-1.0";

    static final String JMS_MESSAGE_TYPE = "x-opt-jms-msg-type";
    static final String JMS_DESTINATION = "x-opt-jms-dest";
    static final String JMS_REPLY_TO = "x-opt-jms-reply-to";
    static final String DELIVERY_TIME = "x-opt-delivery-time";
    static final String DELIVERY_DELAY = "x-opt-delivery-delay";

    private final Bytes message;

    /** Where each kind of section starts, or would, in the order of their codes; then where the message ends. */
    private final int[] starts = new int[Descriptor.FOOTER - Descriptor.HEADER + 2];

    private int bodyCode = Descriptor.UNKNOWN;

    Sections(Bytes message) {
        this.message = message;
        ValueReader reader = new ValueReader(message);
        int previous = Descriptor.HEADER - 1;
        while (reader.hasNext()) {
            int start = reader.position();
            int code = reader.descriptor();
            checkOrder(previous, code);
            markStarts(previous, code, start);
            if (isBody(code)) {
                bodyCode = code;
            }
            previous = code;
            reader.skip();
        }
        markStarts(previous, Descriptor.FOOTER + 1, reader.position());
    }

    /** Which kind of section the body is made of; unknown if there is no body. */
    int bodyCode() {
        return bodyCode;
    }

    boolean has(int code) {
        return start(code) != start(code + 1);
    }

    /** The sections from one kind to another, both included, as they are encoded. */
    Bytes range(int firstCode, int lastCode) {
        return Bytes.wrap(message.array(), start(firstCode), start(lastCode + 1) - start(firstCode));
    }

    /** A reader at the value of this section. If there is no such section it reads null. */
    ValueReader value(int code) {
        ValueReader reader = new ValueReader(message.array(), start(code), start(code + 1));
        if (reader.hasNext()) {
            reader.descriptor();
        }
        return reader;
    }

    private int start(int code) {
        return starts[code - Descriptor.HEADER];
    }

    private void markStarts(int previous, int code, int start) {
        for (int each = previous + 1; each <= code; each++) {
            starts[each - Descriptor.HEADER] = start;
        }
    }

    private static void checkOrder(int previous, int code) {
        if (code < Descriptor.HEADER || code > Descriptor.FOOTER) {
            throw Fault.decoding("a message holds a value that is not one of its sections");
        }
        boolean repeatsBody = code == previous && (code == Descriptor.DATA || code == Descriptor.SEQUENCE);
        boolean follows = code > previous && !(isBody(previous) && isBody(code));
        if (!repeatsBody && !follows) {
            throw Fault.decoding("a message's sections are repeated or out of order");
        }
    }

    private static boolean isBody(int code) {
        return code >= Descriptor.DATA && code <= Descriptor.VALUE;
    }
}
