package io.dragoman.server.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.server.config.Configuration;
import io.dragoman.server.config.Listener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** A listener with a fresh certificate from the JDK's keytool, and the sockets of a client that trusts it. */
record SelfSigned(Configuration configuration, SSLSocketFactory clients) {
    private static final String PASSWORD = "password";

    static SelfSigned createIn(Path folder) throws Exception {
        Path file = folder.resolve("store.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        ProcessBuilder command = new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost");
        command.command().addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
        assertThat(command.start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        Files.writeString(
                folder.resolve("both.pem"),
                pem("PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded())
                        + pem("CERTIFICATE", store.getCertificate("mykey").getEncoded()));
        Path toml = Files.writeString(folder.resolve("c.toml"), """
                [[listener]]
                bind = "127.0.0.1:0"
                tls = { certificate = "both.pem", key = "both.pem" }
                """);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return new SelfSigned(Configuration.read(toml, Map.of(), Map.of()), context.getSocketFactory());
    }

    Listener listener() {
        return configuration.listeners().get(0);
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
    }
}
