package io.dragoman.nats;

/** Reads the protocol's numbers, which have no sign. */
final class Digits {
    private static final int MOST = 18;

    private Digits() {}

    /** Negative for anything but one to eighteen decimal digits. */
    static long parse(String text) {
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            char digit = text.charAt(i);
            if (digit < '0' || digit > '9' || i == MOST) {
                return -1;
            }
            number = 10 * number + digit - '0';
        }
        return text.isEmpty() ? -1 : number;
    }
}
