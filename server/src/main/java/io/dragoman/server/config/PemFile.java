package io.dragoman.server.config;

import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The labelled blocks of a PEM file (RFC 7468). Text between them is ignored, as openssl puts comments there. */
final class PemFile {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)(-----END \\1-----|\\z)", Pattern.DOTALL);

    private final Value setting;
    private final Path path;
    private final List<Block> blocks;

    /** What stands between a BEGIN line and its END line. */
    record Block(String label, String content) {}

    /** Reads the file that a setting names. Errors point at that setting, and never quote the file's content. */
    PemFile(Value setting) {
        this.setting = setting;
        this.path = setting.path();
        byte[] bytes = SmallFile.read(path, this::mistake);
        this.blocks = BLOCK.matcher(new String(bytes, TomlFile.charsetOf(bytes)))
                .results()
                .map(block -> {
                    if (block.group(3).isEmpty()) {
                        throw mistake("its " + block.group(1) + " is cut short");
                    }
                    return new Block(block.group(1), block.group(2));
                })
                .toList();
    }

    /** The blocks whose label ends in these words, of which there must be at least one. */
    List<Block> blocks(String kind) {
        List<Block> found =
                blocks.stream().filter(block -> block.label().endsWith(kind)).toList();
        if (found.isEmpty()) {
            throw mistake(
                    blocks.isEmpty()
                            ? "it is not in PEM form: no line starts with -----BEGIN. Name a PKCS#12 file as keystore."
                            : "it holds a " + blocks.get(0).label() + ", but no " + kind);
        }
        return found;
    }

    byte[] decode(Block block) {
        try {
            return Base64.getDecoder().decode(block.content().replaceAll("\\s", ""));
        } catch (IllegalArgumentException notBase64) {
            throw mistake("its " + block.label() + " is damaged");
        }
    }

    Path path() {
        return path;
    }

    ConfigurationException mistake(String cause) {
        return setting.mistake(path + ": " + cause);
    }
}
