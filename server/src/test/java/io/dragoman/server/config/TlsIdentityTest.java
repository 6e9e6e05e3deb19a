package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which files from openssl can be the wrong ones. */
@Tag("system")
class TlsIdentityTest {
    private static final String MAKE_FILES = """
            set -e
            for name in root other; do openssl ecparam -name prime256v1 -genkey -out $name.key; done
            openssl ecparam -name secp384r1 -genkey -out p384.key
            openssl genrsa -traditional -out pkcs1.key 2048
            openssl req -x509 -key root.key -subj /CN=root -out root.pem
            openssl req -x509 -newkey rsa:2048 -nodes -keyout rsa.key -subj /CN=rsa -CA root.pem -CAkey root.key -out rsa.pem
            openssl req -x509 -newkey ed25519 -nodes -keyout ed.key -subj /CN=ed -out ed.pem
            cat root.pem rsa.pem > reversed.pem
            head -n 4 root.pem > short.pem
            sed 3d root.pem > damaged.pem
            openssl x509 -in root.pem -outform DER -out root.der
            openssl pkey -in root.key -aes128 -passout pass:secret -out locked.key
            openssl pkey -in root.key -traditional -aes128 -passout pass:secret -out locked-sec1.key
            openssl pkcs8 -topk8 -scrypt -in root.key -passout pass:secret -out scrypt.key
            openssl pkcs12 -export -in root.pem -inkey root.key -passout pass:secret -out locked.p12
            openssl pkcs12 -export -in root.pem -inkey root.key -passout pass: -out open.p12
            openssl pkcs12 -export -in root.pem -nokeys -passout pass: -out keyless.p12
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void makeFiles() throws Exception {
        Process script = new ProcessBuilder("bash", "-c", MAKE_FILES)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(script.getInputStream().readAllBytes());
        assertThat(script.waitFor()).as(output).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            absent.pem; root.key; certificate; there is no such file
            root.der; root.key; certificate; it is not in PEM form
            root.key; root.pem; certificate; but no CERTIFICATE
            short.pem; root.key; certificate; its CERTIFICATE is cut short
            damaged.pem; root.key; certificate; a certificate in it cannot be read
            reversed.pem; rsa.key; certificate; CN=rsa did not issue CN=root
            ed.pem; ed.key; certificate; Use RSA or EC
            root.pem; root.pem; key; it holds a CERTIFICATE, but no PRIVATE KEY
            root.pem; other.key; key; this is not the EC key of CN=root
            root.pem; p384.key; key; this is not the EC key of CN=root
            root.pem; rsa.key; key; this is not the EC key of CN=root
            rsa.pem; root.key; key; this is not the RSA key of CN=rsa
            rsa.pem; pkcs1.key; key; this is not the RSA key of CN=rsa
            root.pem; locked.key; key; the key has a password
            root.pem; locked-sec1.key; key; Convert it
            """)
    void aWrongFileIsNamedWithItsCause(String certificate, String key, String setting, String cause) throws Exception {
        Path file = Files.writeString(folder.resolve("c.toml"), """
                [[listener]]
                bind = "127.0.0.1:0"
                tls = { certificate = "%s", key = "%s" }
                """.formatted(certificate, key));
        Path blamed = folder.resolve(setting.equals("key") ? key : certificate);

        assertThatThrownBy(() -> Configuration.read(file, Map.of(), Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith(file + ":3: listener.tls." + setting + ": " + blamed + ": ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            keystore = 'locked.p12'; it has a password
            keystore = 'locked.p12', password = 'guess'; the password is wrong
            keystore = 'locked.p12', password = 7531; expected text in quotes
            keystore = 'keyless.p12'; it must hold one private key with its certificate, and holds 0
            keystore = 'root.pem'; it is in PEM form
            keystore = 'root.der'; not in PKCS#12 form
            keystore = 'open.p12', key = 'root.key'; Give either it, or those two
            certificate = 'root.pem', key = 'locked.key', password = 'guess'; the password is wrong
            certificate = 'root.pem', key = 'scrypt.key', password = 'secret'; Convert it
            keystore = 'open.p12', client_ca = 'root.key'; but no CERTIFICATE
            keystore = 'open.p12', client_certificate = 'optional'; it needs client_ca
            """)
    void aLockedOrMisnamedFileIsRefusedWithoutItsPassword(String keys, String cause) throws Exception {
        Path file = Files.writeString(folder.resolve("c.toml"), "[admin]\ntls = { " + keys + " }");
        assertThatThrownBy(() -> Configuration.read(file, Map.of(), Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("guess", "found 7531");
    }
}
