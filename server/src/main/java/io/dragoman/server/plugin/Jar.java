package io.dragoman.server.plugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.pf4j.DefaultVersionManager;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;
import org.pf4j.util.StringUtils;

/**
 * A file of the plugins folder as it was at one moment.
 *
 * @param copy where its classes are loaded from; null if it could not be read
 * @param descriptor null if not even its id and version are known
 * @param defect why it cannot be loaded at all
 */
record Jar(
        Path file,
        @Nullable Path copy,
        @Nullable PluginDescriptor descriptor,
        @Nullable String defect) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    /** Takes a private copy of a file, and reads what that says of itself. */
    static Jar read(Path file, PrivateCopies copies) {
        Path copy;
        try {
            copy = copies.copy(file);
        } catch (IOException unreadable) {
            return new Jar(file, null, null, "it cannot be read (" + unreadable + ")");
        }
        try (JarFile archive = new JarFile(copy.toFile())) {
            Manifest manifest = archive.getManifest();
            PluginDescriptor descriptor = describe(manifest);
            String lack = manifest == null ? "it has no manifest" : "its manifest lacks Plugin-Id or Plugin-Version";
            return new Jar(file, copy, descriptor, descriptor == null ? lack : null);
        } catch (ZipException broken) {
            return new Jar(file, copy, describePart(copy), "it is not a complete jar (" + broken.getMessage() + ")");
        } catch (IOException | RuntimeException senseless) {
            return new Jar(file, copy, null, "its manifest cannot be read (" + senseless.getMessage() + ")");
        }
    }

    /** Orders by semantic versioning, or, if either version is written otherwise, as text in which 10 follows 9. */
    static int compareVersions(Jar one, Jar other) {
        String first = Objects.toString(one.version(), "");
        String second = Objects.toString(other.version(), "");
        try {
            return new DefaultVersionManager().compareVersions(first, second);
        } catch (RuntimeException notSemantic) {
            return padded(first).compareTo(padded(second));
        }
    }

    String name() {
        return file.getFileName().toString();
    }

    @Nullable
    String id() {
        return descriptor == null ? null : descriptor.getPluginId();
    }

    @Nullable
    String version() {
        return descriptor == null ? null : descriptor.getVersion();
    }

    /** The ids of the plugins that it needs, or would use. */
    List<String> dependencyIds() {
        return descriptor == null
                ? List.of()
                : descriptor.getDependencies().stream()
                        .map(PluginDependency::getPluginId)
                        .toList();
    }

    private static String padded(String version) {
        return NUMBER.matcher(version)
                .replaceAll(digits -> "0".repeat(Math.max(0, 20 - digits.group().length())) + digits.group());
    }

    // The manifest comes first, so a half-copied jar still says which plugin it is to become.
    private static @Nullable PluginDescriptor describePart(Path part) {
        try (JarInputStream start = new JarInputStream(Files.newInputStream(part), false)) {
            return describe(start.getManifest());
        } catch (IOException | RuntimeException tooShort) {
            return null;
        }
    }

    private static @Nullable PluginDescriptor describe(@Nullable Manifest manifest) {
        if (manifest == null) {
            return null;
        }
        PluginDescriptor descriptor = new Manifests().describe(manifest);
        return StringUtils.isNullOrEmpty(descriptor.getPluginId()) || StringUtils.isNullOrEmpty(descriptor.getVersion())
                ? null
                : descriptor;
    }

    private static final class Manifests extends ManifestPluginDescriptorFinder {
        PluginDescriptor describe(Manifest manifest) {
            return createPluginDescriptor(manifest);
        }
    }
}
