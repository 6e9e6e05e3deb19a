package io.dragoman.server.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;

/** Reads the whole of a file that holds settings. */
final class SmallFile {
    private static final int MAX_BYTES = 16 << 20;

    private SmallFile() {}

    /** If the file cannot be read, throws what {@code mistake} makes of the cause. */
    static byte[] read(Path file, Function<String, ConfigurationException> mistake) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw mistake.apply("larger than " + Units.formatSize(MAX_BYTES));
            }
            return bytes;
        } catch (NoSuchFileException missing) {
            throw mistake.apply("there is no such file");
        } catch (AccessDeniedException denied) {
            throw mistake.apply("permission to read it is denied");
        } catch (IOException unreadable) {
            throw mistake.apply("cannot be read: " + unreadable.getMessage());
        }
    }
}
