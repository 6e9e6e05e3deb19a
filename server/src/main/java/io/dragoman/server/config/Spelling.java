package io.dragoman.server.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a misspelt word was meant to be. */
final class Spelling {
    private Spelling() {}

    /** A sentence that names the nearest valid word, or all of them if none is near. */
    static String advice(String written, Collection<String> valid) {
        String word = written.toLowerCase(Locale.ROOT);
        return valid.stream()
                .filter(candidate -> isNear(word, candidate))
                .min(Comparator.comparingInt(candidate -> distance(word, candidate)))
                .map(nearest -> "Did you mean \"" + nearest + "\"?")
                .orElseGet(() -> "Valid here: " + String.join(", ", valid) + ".");
    }

    /** Whether it is one of these words, but for its case and a slip of the finger. */
    static boolean isCloseToAny(String written, Collection<String> valid) {
        String word = written.toLowerCase(Locale.ROOT);
        return valid.stream().anyMatch(candidate -> isClose(word, candidate.toLowerCase(Locale.ROOT)));
    }

    private static boolean isClose(String word, String candidate) {
        return distance(word, candidate) <= Math.max(1, candidate.length() / 3);
    }

    private static boolean isNear(String word, String candidate) {
        return isClose(word, candidate)
                || (word.length() > 3 && candidate.contains(word))
                || (candidate.length() > 3 && word.startsWith(candidate));
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one word into the other. */
    private static int distance(String from, String to) {
        int[][] edits = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[from.length()][to.length()];
    }
}
