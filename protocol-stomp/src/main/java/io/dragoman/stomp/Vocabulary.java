package io.dragoman.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a known word in a frame's bytes without making a string of them. It never changes once it is made. */
final class Vocabulary<T> {
    private static final int SLOTS = 256;

    private final List<@Nullable Word<T>> slots = new ArrayList<>(Collections.nCopies(SLOTS, null));

    Vocabulary(T[] meanings, Function<T, String> spelling) {
        for (T meaning : meanings) {
            byte[] letters = spelling.apply(meaning).getBytes(US_ASCII);
            int slot = slotOf(letters, 0, letters.length);
            slots.set(slot, new Word<>(letters, meaning, slots.get(slot)));
        }
    }

    @Nullable
    T find(byte[] bytes, int from, int to) {
        Word<T> word = from == to ? null : slots.get(slotOf(bytes, from, to));
        while (word != null && !word.isAt(bytes, from, to)) {
            word = word.sameSlot;
        }
        return word == null ? null : word.meaning;
    }

    private static int slotOf(byte[] bytes, int from, int to) {
        return (31 * (to - from) + 7 * bytes[from] + bytes[to - 1]) & (SLOTS - 1);
    }

    private static final class Word<T> {
        final byte[] letters;
        final T meaning;
        final @Nullable Word<T> sameSlot;

        Word(byte[] letters, T meaning, @Nullable Word<T> sameSlot) {
            this.letters = letters;
            this.meaning = meaning;
            this.sameSlot = sameSlot;
        }

        // For words this short, a loop costs less than the call to Arrays.equals.
        boolean isAt(byte[] bytes, int from, int to) {
            if (to - from != letters.length) {
                return false;
            }
            for (int i = 0; i < letters.length; i++) {
                if (letters[i] != bytes[from + i]) {
                    return false;
                }
            }
            return true;
        }
    }
}
