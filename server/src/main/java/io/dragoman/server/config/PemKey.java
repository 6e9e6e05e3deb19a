package io.dragoman.server.config;

import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Reads the private key of a PEM file: PKCS#8, with a password or without, PKCS#1 or SEC1. */
final class PemKey {
    private static final String CONVERT = "Convert it: openssl pkcs8 -topk8 -v2 aes256 -in OLD -out NEW";

    private PemKey() {}

    /** The file's first key, or null if it is of another kind than the public key that it should belong to. */
    static @Nullable PrivateKey read(PemFile file, char[] password, PublicKey counterpart) {
        PemFile.Block block = file.blocks("PRIVATE KEY").get(0);
        if (block.content().contains("Proc-Type: 4,ENCRYPTED")) {
            throw file.mistake("the key is encrypted in openssl's traditional way, which is weak. " + CONVERT);
        }
        if (block.label().startsWith("OPENSSH")) {
            throw file.mistake("it is a key for SSH, not for TLS");
        }
        byte[] encoded = file.decode(block);
        PKCS8EncodedKeySpec pkcs8 = switch (block.label()) {
            case "PRIVATE KEY" -> new PKCS8EncodedKeySpec(encoded);
            case "ENCRYPTED PRIVATE KEY" -> decrypt(file, encoded, password);
            default -> new PKCS8EncodedKeySpec(Pkcs8.wrap(encoded, counterpart));
        };
        try {
            return KeyFactory.getInstance(counterpart.getAlgorithm()).generatePrivate(pkcs8);
        } catch (GeneralSecurityException ofAnotherKind) {
            return null;
        }
    }

    private static PKCS8EncodedKeySpec decrypt(PemFile file, byte[] encoded, char[] password) {
        if (password.length == 0) {
            throw file.mistake("the key has a password. Give it as password.");
        }
        try {
            EncryptedPrivateKeyInfo encrypted = new EncryptedPrivateKeyInfo(encoded);
            AlgorithmParameters parameters = encrypted.getAlgParameters();
            // PBES2 is a family, and only its parameters name the member.
            boolean family = parameters != null && parameters.getAlgorithm().equals("PBES2");
            String algorithm = family ? parameters.toString() : encrypted.getAlgName();
            Cipher cipher = Cipher.getInstance(algorithm);
            cipher.init(
                    Cipher.DECRYPT_MODE,
                    SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password)),
                    parameters);
            return encrypted.getKeySpec(cipher);
        } catch (InvalidKeySpecException | InvalidKeyException wrongPassword) {
            throw file.mistake("the password is wrong");
        } catch (IOException | GeneralSecurityException unknown) {
            throw file.mistake("the key is damaged, or encrypted in a way that Java does not know. " + CONVERT);
        }
    }
}
