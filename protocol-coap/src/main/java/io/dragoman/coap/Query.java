package io.dragoman.coap;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Property;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Uri-Query options of a request. An option has at most 255 bytes, so the parts of a longer password or selector are
 * given in a row under its name.
 */
final class Query {
    private final StringBuilder user = new StringBuilder();
    private final StringBuilder password = new StringBuilder();
    private final StringBuilder selector = new StringBuilder();
    private final List<Property> properties = new ArrayList<>();

    /** Who a request says that it is from. Either part may be empty. */
    static final class Login {
        private final String user;
        private final Bytes password;

        private Login(String user, Bytes password) {
            this.user = user;
            this.password = password;
        }

        @Nullable
        String user() {
            return user.isEmpty() ? null : user;
        }

        @Nullable
        Bytes password() {
            return password.length() == 0 ? null : password;
        }

        boolean isSameAs(Login other) {
            return MessageDigest.isEqual(other.password.toArray(), password.toArray()) && user.equals(other.user);
        }
    }

    Query(List<String> options) {
        for (String option : options) {
            int equals = option.indexOf('=');
            String name = equals < 0 ? option : option.substring(0, equals);
            String value = equals < 0 ? "" : option.substring(equals + 1);
            switch (name) {
                case "user" -> user.append(value);
                case "password" -> password.append(value);
                case "selector" -> selector.append(value);
                default -> properties.add(Property.untyped(name, value));
            }
        }
    }

    Login login() {
        return new Login(user.toString(), Bytes.utf8(password.toString()));
    }

    /** Empty if there is none. */
    String selector() {
        return selector.toString();
    }

    /** All the other options. */
    List<Property> properties() {
        return properties;
    }
}
