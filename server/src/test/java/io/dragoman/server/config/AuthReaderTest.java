package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.server.access.PasswordHash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthReaderTest {
    private static final String USER = "[[auth.user]]\nname = 'ann'\npassword_hash = '"
            + PasswordHash.of("x", PasswordHash.MIN_ITERATIONS) + "'\n";
    private static final String OUTSIDE = "[[listener]]\nbind = '0.0.0.0:1'\n";

    @TempDir
    Path folder;

    @Test
    void usersShutOutTheAnonymousAndOpenTheWayBeyondLoopback() throws IOException {
        assertThat(read(OUTSIDE + USER).accounts().policy().allowAnonymous()).isFalse();
        assertThatThrownBy(() -> read(OUTSIDE)).hasMessageContaining("Add an [[auth.user]]");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> read(USER + USER)).hasMessageContaining("there is a user \"ann\" already");
        assertThatThrownBy(() -> read("[[auth.user]]\nname = 'ann'")).hasMessageContaining("password_hash");
        assertThatThrownBy(() -> read(USER + "[[auth.rule]]\nrole = 'r'\nallow = 'send'\nmatch = 'queue://in-{user}'"))
                .hasMessageContaining("as a whole segment");
    }

    @Test
    void aPasswordInPlaceOfItsHashIsNotQuoted() {
        assertThatThrownBy(() -> read("[[auth.user]]\nname = 'ann'\npassword_hash = 20481972"))
                .hasMessageContaining("password_hash")
                .hasMessageNotContaining(" 20481972");
    }

    private Configuration read(String toml) throws IOException {
        return Configuration.read(Files.writeString(folder.resolve("c.toml"), toml), Map.of(), Map.of());
    }
}
