package io.dragoman.interop.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.interop.matrix.Speaker;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import io.dragoman.interop.support.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What docs/security.md tells an operator to do. */
class ProductionTest {
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    @TempDir
    Path folder;

    @Test
    @Tag("system")
    void thePagesConfigurationIsValidWithAHashFromPasswd() throws IOException {
        String hash = Broker.startCommand("passwd", "--iterations", 1000)
                .input("secret\n")
                .awaitExit()
                .succeeded()
                .strip();
        Program.run(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "ec",
                        "-pkeyopt",
                        "ec_paramgen_curve:P-256",
                        "-nodes",
                        "-subj",
                        "/CN=localhost",
                        "-out",
                        folder.resolve("fullchain.pem"),
                        "-keyout",
                        folder.resolve("privkey.pem"))
                .succeeded();
        String page = Files.readString(Checkout.file("docs/security.md"));
        int start = page.indexOf("[[listener]]");
        String toml = page.substring(start, page.indexOf("```", start));
        Path file = Files.writeString(
                folder.resolve("production.toml"),
                toml.replace("${OPERATOR_HASH}", hash).replace("${DEV7_HASH}", hash));
        Program.Result checked = Broker.command("check", file);
        assertThat(checked.succeeded() + checked.stderr()).contains("is valid").doesNotContain("WARN");
    }

    @Test
    void aTokenLogsInOverEveryProtocolAsWhoItNames() throws Exception {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        Path key = Files.writeString(
                folder.resolve("key.json"), "{\"kty\":\"oct\",\"k\":\"" + BASE64.encodeToString(secret) + "\"}");
        String toml = "[plugin.jwt]\nkey_file = '" + key + "'\nissuer = 'i'\naudience = 'a'\n"
                + Users.rule("device", "topic://d.{user}");
        String token = token(secret);
        try (Broker broker = new Broker().config(toml).start()) {
            for (Speaker.Language language : Speaker.Language.all().toList()) {
                Speaker speaker = new Speaker(language, broker.port(), "bob", token);
                speaker.send("topic://d.ann", "own", Map.of());
                assertThatThrownBy(() -> speaker.send("topic://d.bob", "claimed", Map.of()))
                        .as("%s", language)
                        .isInstanceOf(Exception.class);
                speaker.close();
            }
            assertThat(broker.http("GET", "/api/v1/queues", "Authorization", Users.basic("", token))
                            .statusCode())
                    .isEqualTo(403);
            assertThat(broker.http("GET", "/api/v1/queues", "Authorization", Users.basic("", token(new byte[32])))
                            .statusCode())
                    .isEqualTo(401);
            assertThat(broker.log()).contains("no key has signed it").doesNotContain(token);
        }
    }

    private static String token(byte[] secret) throws GeneralSecurityException {
        String claims = "{\"iss\":\"i\",\"aud\":\"a\",\"sub\":\"ann\",\"roles\":[\"device\"],\"exp\":"
                + Instant.now().plusSeconds(3600).getEpochSecond() + "}";
        String signed = Stream.of("{\"alg\":\"HS256\"}", claims)
                .map(json -> BASE64.encodeToString(json.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.joining("."));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret, "HmacSHA256"));
        return signed + "." + BASE64.encodeToString(mac.doFinal(signed.getBytes(StandardCharsets.UTF_8)));
    }
}
