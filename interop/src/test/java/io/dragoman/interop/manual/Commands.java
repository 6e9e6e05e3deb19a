package io.dragoman.interop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The commands and their options, as the completion script has them. */
final class Commands {
    private static final Pattern FUNCTION =
            Pattern.compile("(?s)function _picocli_(dragoman[\\w-]*)\\(\\).*?flag_opts=\"(.*?)\".*?arg_opts=\"(.*?)\"");

    /** By a command's words, such as {@code dragoman store backup}. */
    static final Map<String, Set<String>> OPTIONS = read();

    private Commands() {}

    private static Map<String, Set<String>> read() {
        Map<String, Set<String>> options = new TreeMap<>();
        String script = Broker.command("completion").succeeded();
        FUNCTION.matcher(script)
                .results()
                .forEach(found -> options.put(
                        // A shell function's name has lost its command's hyphens.
                        found.group(1).replace('_', ' ').replace("importactivemq", "import-activemq"),
                        Pattern.compile("-[\\w-]+")
                                .matcher(found.group(2) + found.group(3))
                                .results()
                                .map(MatchResult::group)
                                .collect(Collectors.toCollection(TreeSet::new))));
        assertThat(options.get("dragoman run")).contains("--config");
        return options;
    }
}
