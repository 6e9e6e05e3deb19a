package io.dragoman.jwt;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.RSAKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.X509EncodedKeySpec;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the keys that tokens are signed with: PEM public keys and certificates, or a JWK or a set of them.
 *
 * <p>A shared secret must be a JWK. Were any other text taken for one, a public key in a form that is not understood
 * would become a secret that everyone knows.
 */
final class KeyFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MIN_RSA_BITS = 2048;
    private static final Pattern PEM = Pattern.compile("-----BEGIN (PUBLIC KEY|CERTIFICATE)-----([^-]*)-----END");

    private KeyFile() {}

    /** Throws {@link IllegalArgumentException} with words that follow the file's name, and never quote the file. */
    static List<JWSVerifier> read(Path file) throws IOException {
        String text;
        try (InputStream bytes = Files.newInputStream(file)) {
            text = new String(bytes.readNBytes(MAX_BYTES), StandardCharsets.UTF_8)
                    .replace("\uFEFF", "")
                    .strip();
        }
        List<JWSVerifier> verifiers;
        try {
            verifiers = text.startsWith("{") ? fromJson(text) : fromPem(text);
        } catch (ParseException | GeneralSecurityException | JOSEException damaged) {
            throw new IllegalArgumentException(
                    "has a key that is damaged, too short, or not RSA, EC or a shared secret");
        }
        if (verifiers.isEmpty()) {
            throw new IllegalArgumentException("has no PEM public key, certificate or JWK for signatures");
        }
        return verifiers;
    }

    private static List<JWSVerifier> fromJson(String text) throws ParseException, JOSEException {
        List<JWSVerifier> verifiers = new ArrayList<>();
        for (JWK key : text.contains("\"keys\"") ? JWKSet.parse(text).getKeys() : List.of(JWK.parse(text))) {
            if (KeyUse.ENCRYPTION.equals(key.getKeyUse())) {
                continue;
            }
            if (key instanceof RSAKey rsa) {
                verifiers.add(verifierOf(rsa.toPublicKey()));
            } else if (key instanceof ECKey ec) {
                verifiers.add(verifierOf(ec.toPublicKey()));
            } else if (key instanceof OctetSequenceKey secret) {
                verifiers.add(new MACVerifier(secret));
            }
        }
        return verifiers;
    }

    private static List<JWSVerifier> fromPem(String text) throws GeneralSecurityException, JOSEException {
        List<JWSVerifier> verifiers = new ArrayList<>();
        for (Matcher block = PEM.matcher(text); block.find(); ) {
            byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
            verifiers.add(verifierOf(
                    block.group(1).equals("CERTIFICATE")
                            ? CertificateFactory.getInstance("X.509")
                                    .generateCertificate(new ByteArrayInputStream(encoded))
                                    .getPublicKey()
                            : publicKey(new X509EncodedKeySpec(encoded))));
        }
        return verifiers;
    }

    private static PublicKey publicKey(X509EncodedKeySpec encoded) throws GeneralSecurityException {
        try {
            return KeyFactory.getInstance("RSA").generatePublic(encoded);
        } catch (InvalidKeySpecException notRsa) {
            return KeyFactory.getInstance("EC").generatePublic(encoded);
        }
    }

    private static JWSVerifier verifierOf(PublicKey key) throws JOSEException {
        if (key instanceof ECPublicKey ec) {
            return new ECDSAVerifier(ec);
        }
        if (key instanceof RSAPublicKey rsa && rsa.getModulus().bitLength() >= MIN_RSA_BITS) {
            return new RSASSAVerifier(rsa);
        }
        throw new JOSEException("neither EC nor a long RSA key");
    }
}
