package io.dragoman.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every target on its seeds, on what has ever broken it, and on the same changes to its seeds each time. */
class SeededPassTest {
    private static final int CHANGED_INPUTS = Integer.getInteger("dragoman.fuzzInputs", 400);

    static List<String> names() {
        return Fuzz.NAMES;
    }

    static List<Path> findings() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("findings"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachSeedIsTaken(String name) throws Exception {
        Target target = Fuzz.target(name);
        List<byte[]> seeds = target.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            assertThat(target.accepts(seeds.get(i))).as("seed %d", i).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("findings")
    void aFindingStaysFixed(Path file) {
        Target target = Fuzz.target(file.getParent().getFileName().toString());
        assertThatCode(() -> target.accepts(Files.readAllBytes(file))).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @MethodSource("names")
    void aChangedSeedIsTakenOrRefused(String name) throws Exception {
        Target target = Fuzz.target(name);
        List<byte[]> seeds = target.seeds();
        Random random = new Random(1);
        int taken = 0;
        for (int i = 0; i < CHANGED_INPUTS; i++) {
            byte[] input = change(seeds.get(i % seeds.size()), target.words(), random);
            try {
                taken += target.accepts(input) ? 1 : 0;
            } catch (RuntimeException | Error finding) {
                throw new AssertionError(name + " fails on " + HexFormat.of().formatHex(input), finding);
            }
        }
        assertThat(taken).as("inputs that were taken").isBetween(1, CHANGED_INPUTS - 1);
    }

    private static byte[] change(byte[] seed, List<String> words, Random random) {
        int from = random.nextInt(seed.length);
        byte[] replacement = switch (random.nextInt(4)) {
            case 0 -> words.get(random.nextInt(words.size())).getBytes(ISO_8859_1);
            case 1 -> new byte[] {(byte) random.nextInt()};
            case 2 -> new byte[] {(byte) (seed[from] + (random.nextBoolean() ? 1 : -1))};
            default -> Arrays.copyOfRange(seed, Math.max(0, from - random.nextInt(40)), from);
        };
        int replaced = random.nextInt(4) == 0 ? random.nextInt(8) : replacement.length;
        return Wire.join(List.of(
                Arrays.copyOf(seed, from),
                replacement,
                Arrays.copyOfRange(seed, Math.min(from + replaced, seed.length), seed.length)));
    }
}
