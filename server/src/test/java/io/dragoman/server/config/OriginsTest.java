package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
    @ParameterizedTest
    @CsvSource({
        "http://localhost:3000, true",
        "HTTPS://LocalHost, true",
        "http://app.localhost, true",
        "http://127.0.0.2:8000, true",
        "http://[::1]:8000, true",
        "http://localhost.strange.example, false",
        "http://notlocalhost, false",
        "http://127.0.0.1.strange.example, false",
        "http://localhost@strange.example, false",
        "http://strange.example/.localhost, false",
        "http://192.168.0.1, false",
        "file://, false",
        "null, false",
        "'', false"
    })
    void byDefaultOnlyPagesFromLoopbackAreLetIn(String origin, boolean allowed) {
        assertThat(Origins.LOOPBACK.allow(origin)).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({
        "https://App.example/, https://app.example, true",
        "https://app.example:443, https://app.example, true",
        "https://app.example, https://app.example:443, true",
        "https://app.example, https://app.example:8443, false",
        "https://app.example, http://app.example, false",
        "https://app.example, https://app.example.org, false",
        "https://app.example, http://localhost, false",
        "https://app.example, *, false",
        "https://app.example, null, false",
        "null, null, true",
        "*, https://strange.example, true"
    })
    void aListReplacesTheDefault(String listed, String origin, boolean allowed) {
        assertThat(new Origins(Set.of(Origins.parse(listed))).allow(origin)).isEqualTo(allowed);
    }
}
