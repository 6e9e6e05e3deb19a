package io.dragoman.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleFilesTest {
    private static final Pattern REFERENCE = Pattern.compile("(?:href=|src=|from |import\\()\"([^\"#]+)\"");

    @Test
    void allThatThePageLeadsToIsServedUnderThePolicy() {
        Set<URI> reached = new HashSet<>();
        follow(URI.create("/"), reached);

        assertThat(reached)
                .allMatch(uri -> uri.getHost() == null)
                .extracting(URI::getPath)
                .contains("/console/views/trace.js", "/console/lib/uplot.js", "/console/lib/d3.js");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/console",
                "/console/views",
                "/console/absent.js",
                "/console/../openapi.json",
                "/console/..%2Fconsole%2Fmain.js",
                "/ConsoleFiles.class"
            })
    void nothingElseIsServed(String path) {
        assertThat(ConsoleFiles.at(Target.parse(path).path())).isNull();
    }

    private static void follow(URI uri, Set<URI> reached) {
        if (!reached.add(uri)) {
            return;
        }
        Answer answer = ConsoleFiles.at(Target.parse(uri.getPath()).path());
        assertThat(answer).as("%s", uri).isNotNull();
        assertThat(answer.headers().get("content-security-policy")).startsWith("default-src 'none'");
        if (!uri.getPath().contains("/lib/")) {
            REFERENCE
                    .matcher(UTF_8.decode(answer.body()))
                    .results()
                    .forEach(reference -> follow(uri.resolve(reference.group(1)), reached));
        }
    }
}
