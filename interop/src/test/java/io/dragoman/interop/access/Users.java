package io.dragoman.interop.access;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Writes users and rules as TOML. It makes hashes by the documented format, without the broker's help. */
public final class Users {
    public static final String PASSWORD = "open-sesame";

    private Users() {}

    public static String user(String name, String role) {
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        try {
            byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), salt, 1000, 256))
                    .getEncoded();
            Base64.Encoder base64 = Base64.getEncoder().withoutPadding();
            return "[[auth.user]]\nname = '%s'\nroles = ['%s']\npassword_hash = '$pbkdf2-sha256$i=1000$%s$%s'\n"
                    .formatted(name, role, base64.encodeToString(salt), base64.encodeToString(hash));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String rule(String role, String pattern) {
        return "[[auth.rule]]\nrole = '%s'\nallow = ['send', 'receive']\nmatch = '%s'\n".formatted(role, pattern);
    }

    /** The value of an Authorization header. */
    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }
}
