package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a known word in a frame's bytes without making a string of them. It never changes once it is made. */
final class Vocabulary<T> {
    private final List<List<Word<T>>> byLength = new ArrayList<>();

    Vocabulary(T[] meanings, Function<T, String> spelling) {
        for (T meaning : meanings) {
            byte[] letters = spelling.apply(meaning).getBytes(US_ASCII);
            while (byLength.size() <= letters.length) {
                byLength.add(new ArrayList<>());
            }
            byLength.get(letters.length).add(new Word<>(letters, meaning));
        }
    }

    @Nullable
    T find(byte[] bytes, int from, int to) {
        if (to - from >= byLength.size()) {
            return null;
        }
        List<Word<T>> candidates = byLength.get(to - from);
        for (int i = 0; i < candidates.size(); i++) {
            byte[] letters = candidates.get(i).letters;
            if (letters[0] == bytes[from] && Arrays.equals(letters, 0, letters.length, bytes, from, to)) {
                return candidates.get(i).meaning;
            }
        }
        return null;
    }

    private static final class Word<T> {
        final byte[] letters;
        final T meaning;

        Word(byte[] letters, T meaning) {
            this.letters = letters;
            this.meaning = meaning;
        }
    }
}
