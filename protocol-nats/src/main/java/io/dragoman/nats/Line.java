package io.dragoman.nats;

import io.dragoman.api.protocol.ProtocolViolation;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The line that starts each of a client's operations.
 *
 * @param arguments as many as the operation takes. CONNECT has one, which is the rest of the line
 */
record Line(Operation operation, List<String> arguments) {
    private static final Pattern WORD = Pattern.compile("[A-Za-z]{1,12}");

    /** What a client may send, with the fewest and the most arguments. */
    enum Operation {
        PUB("PUB SUBJECT [REPLY] SIZE", 2, 3),
        HPUB("HPUB SUBJECT [REPLY] HEADER-SIZE TOTAL-SIZE", 3, 4),
        SUB("SUB SUBJECT [GROUP] ID", 2, 3),
        UNSUB("UNSUB ID [MAX]", 1, 2),
        PING("PING", 0, 0),
        PONG("PONG", 0, 0),
        CONNECT("CONNECT JSON", 1, 1);

        private static final Operation[] ALL = values();

        private final String usage;
        private final int fewest;
        private final int most;

        Operation(String usage, int fewest, int most) {
            this.usage = usage;
            this.fewest = fewest;
            this.most = most;
        }

        ProtocolViolation misused() {
            return new ProtocolViolation("Parser Error: expected " + usage);
        }

        private static Operation startOf(String text, int length) {
            for (Operation operation : ALL) {
                if (operation.name().length() == length && text.regionMatches(true, 0, operation.name(), 0, length)) {
                    return operation;
                }
            }
            String word = text.substring(0, length);
            throw new ProtocolViolation(
                    "Unknown Protocol Operation" + (WORD.matcher(word).matches() ? ": " + word : ""));
        }
    }

    /** Reads a line without its end, or throws {@link ProtocolViolation}. */
    static Line parse(String text) {
        int end = endOfWord(text, 0);
        Operation operation = Operation.startOf(text, end);
        if (operation == Operation.CONNECT) {
            return new Line(operation, List.of(text.substring(end)));
        }
        List<String> arguments = new ArrayList<>(operation.most);
        for (int start = end + 1; start < text.length() && arguments.size() <= operation.most; start = end + 1) {
            end = endOfWord(text, start);
            if (end > start) {
                arguments.add(text.substring(start, end));
            }
        }
        if (arguments.size() < operation.fewest || arguments.size() > operation.most) {
            throw operation.misused();
        }
        return new Line(operation, arguments);
    }

    String first() {
        return arguments.get(0);
    }

    String last() {
        return arguments.get(arguments.size() - 1);
    }

    /** Whether it has the one argument that may be left out, which is always the second. */
    boolean hasOptional() {
        return arguments.size() == operation.most;
    }

    String optional() {
        return arguments.get(1);
    }

    /** The argument at this place, counted from 1 at the end. */
    long numberFromEnd(int place) {
        long number = Digits.parse(arguments.get(arguments.size() - place));
        if (number < 0) {
            throw operation.misused();
        }
        return number;
    }

    private static int endOfWord(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) != ' ' && text.charAt(end) != '\t' && text.charAt(end) != '\r') {
            end++;
        }
        return end;
    }
}
