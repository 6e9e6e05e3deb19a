package io.dragoman.server.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A PKCS#12 file, as keytool, openssl and Windows export them. Errors point at its setting. */
final class Pkcs12File {
    private final Value setting;
    private final Path path;

    Pkcs12File(Value setting) {
        this.setting = setting;
        this.path = setting.path();
    }

    /** The file's one key, with its certificates. */
    KeyStore.PrivateKeyEntry onlyKey(char[] password) {
        byte[] bytes = SmallFile.read(path, this::mistake);
        if (new String(bytes, StandardCharsets.ISO_8859_1).contains("-----BEGIN ")) {
            throw mistake("it is in PEM form. Name such files as certificate and key.");
        }
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), password);
            List<String> keys = new ArrayList<>();
            for (String alias : Collections.list(store.aliases())) {
                if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)
                        && store.getCertificate(alias) != null) {
                    keys.add(alias);
                }
            }
            if (keys.size() != 1) {
                throw mistake("it must hold one private key with its certificate, and holds " + keys.size());
            }
            return (KeyStore.PrivateKeyEntry) store.getEntry(keys.get(0), new KeyStore.PasswordProtection(password));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException unusable) {
            boolean locked = unusable instanceof UnrecoverableKeyException
                    || unusable.getCause() instanceof UnrecoverableKeyException;
            if (locked) {
                throw mistake(
                        password.length == 0 ? "it has a password. Give it as password." : "the password is wrong");
            }
            throw mistake("it is damaged, or not in PKCS#12 form");
        }
    }

    ConfigurationException mistake(String cause) {
        return setting.mistake(path + ": " + cause);
    }
}
