package io.dragoman.interop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the README and the docs link to, name and configure is there. {@link WalkthroughTest} runs their commands. */
class PagesTest {
    private static final Pattern CALL = Pattern.compile("(?:^|bin/)(dragoman [^|#>&)\n]*)", Pattern.MULTILINE);

    /** What the examples take for granted. */
    private static final String SURROUNDINGS = """
            cd "$0" && mkdir plugins && cp "$1"/plugins/*.jar "$1"/plugins/optional/*.jar plugins
            openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a -out fullchain.pem -keyout privkey.pem
            openssl pkcs12 -export -in fullchain.pem -inkey privkey.pem -passout pass:secret -out server.p12
            openssl pkey -in privkey.pem -pubout -out issuer.pem
            cp fullchain.pem ca.pem && cp fullchain.pem node.pem && cp privkey.pem node.key""";

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        List<String> checked = new ArrayList<>();
        for (Page page : Page.all()) {
            for (String link : page.links()) {
                String[] parts = link.split("#");
                Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                boolean works = Files.exists(target)
                        && (parts.length == 1 || new Page(target).anchors().contains(parts[1]));
                (works ? checked : broken).add(page + ": " + link);
            }
        }
        assertThat(broken).isEmpty();
        assertThat(checked).contains("README.md: docs/cluster.md");
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Page.all().stream().map(Page::toString).filter(page -> page.startsWith("docs/")))
                .isSubsetOf(Page.named("README.md").links());
    }

    @Test
    void everyCommandAndOptionExists() throws IOException {
        List<String> calls = new ArrayList<>();
        for (Page page : Page.all()) {
            Stream.concat(page.blocks("sh|console").stream(), page.quotes().stream())
                    .flatMap(text -> CALL.matcher(text).results())
                    .forEach(found -> calls.add(found.group(1).strip()));
        }
        assertThat(calls)
                .contains("dragoman run --config examples/gateway.toml")
                .allSatisfy(PagesTest::assertValid);
    }

    @Test
    @Tag("system")
    void everyConfigurationIsValid(@TempDir Path folder) throws IOException {
        Program.run("sh", "-ec", SURROUNDINGS, folder, Checkout.file("")).succeeded();
        String hash = Broker.startCommand("passwd", "--iterations", 1000)
                .input("secret\n")
                .awaitExit()
                .succeeded()
                .strip();
        String user = "\n[[auth.user]]\nname = 'reader'\npassword_hash = '" + hash + "'\n";
        Map<String, String> variables =
                Map.of(".*_HASH", hash, ".*_KEY", "A".repeat(43) + "=", ".*_PASSWORD", "secret");
        List<String> verdicts = new ArrayList<>();
        for (Page page : Page.all()) {
            for (String block : page.blocks("toml")) {
                String toml = block + user;
                for (Map.Entry<String, String> variable : variables.entrySet()) {
                    toml = toml.replaceAll(
                            "\\$\\{" + variable.getKey() + "}", Matcher.quoteReplacement(variable.getValue()));
                }
                Path file = Files.writeString(folder.resolve("dragoman.toml"), toml);
                Program.Result result = Broker.command("check", file, "--plugins", folder.resolve("plugins"));
                verdicts.add(page + ": " + result.stdout() + result.stderr());
            }
        }
        assertThat(verdicts).isNotEmpty().allMatch(verdict -> verdict.contains("is valid"));
    }

    private static void assertValid(String call) {
        List<String> words = List.of(call.split("\\s+"));
        String command = "dragoman";
        for (int i = 1; i < words.size() && Commands.OPTIONS.containsKey(command + " " + words.get(i)); i++) {
            command += " " + words.get(i);
        }
        if (command.equals("dragoman")) {
            assertThat(words.get(1)).as("the command of %s", call).matches("-.*|COMMAND");
        }
        assertThat(words.stream().filter(word -> word.matches("--?[A-Za-z].*")))
                .as("the options of %s", call)
                .isSubsetOf(Commands.OPTIONS.get(command));
    }
}
