package io.dragoman.kernel.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text with gaps for the segments that a route captured. */
public final class Template {
    static final Pattern CAPTURE = Pattern.compile("\\{([\\p{L}_][\\p{L}\\p{N}_-]*)}");

    private final String text;

    // There is one more literal than there are gaps: they alternate.
    private final List<String> literals;
    private final List<Integer> gapSegments;

    private Template(String text, List<String> literals, List<Integer> gapSegments) {
        this.text = text;
        this.literals = literals;
        this.gapSegments = gapSegments;
    }

    static Template parse(String text, Map<String, Integer> capturedSegments) {
        List<String> literals = new ArrayList<>();
        List<Integer> gapSegments = new ArrayList<>();
        Matcher capture = CAPTURE.matcher(text);
        int done = 0;
        while (capture.find()) {
            Integer segment = capturedSegments.get(capture.group(1));
            if (segment == null) {
                String known = capturedSegments.isEmpty()
                        ? "nothing"
                        : "{" + String.join("}, {", capturedSegments.keySet()) + "}";
                throw new IllegalArgumentException(capture.group() + " is not captured: \"from\" captures " + known);
            }
            literals.add(text.substring(done, capture.start()));
            gapSegments.add(segment);
            done = capture.end();
        }
        literals.add(text.substring(done));
        return new Template(text, literals, gapSegments);
    }

    /** Fills the gaps from the segments of an address that the route matched. */
    String fill(List<String> segments) {
        StringBuilder filled = new StringBuilder(literals.get(0));
        for (int i = 0; i < gapSegments.size(); i++) {
            filled.append(segments.get(gapSegments.get(i))).append(literals.get(i + 1));
        }
        return filled.toString();
    }

    /** Whether some filling could give this text; when in doubt, yes. */
    boolean mayGive(String result) {
        return gapSegments.isEmpty()
                ? result.equals(text)
                : result.startsWith(literals.get(0)) && result.endsWith(literals.get(literals.size() - 1));
    }

    @Override
    public String toString() {
        return text;
    }
}
