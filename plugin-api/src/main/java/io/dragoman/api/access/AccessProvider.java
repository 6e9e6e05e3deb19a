package io.dragoman.api.access;

import io.dragoman.api.settings.Settings;
import java.util.Optional;
import org.pf4j.ExtensionPoint;

/**
 * Supplies logins, access decisions or both. A plugin implements it in a public class with a public constructor, and
 * lists that class in {@code META-INF/extensions.idx}.
 *
 * <p>Both methods are called whenever a configuration is read that has the plugin's table, which may be empty. It may only
 * be checked, or turn out to be wrong. So they change nothing in the provider, and return a new object, or nothing if the
 * settings do not ask for one.
 */
public interface AccessProvider extends ExtensionPoint {
    /** What checks logins under these settings. By default nothing does. */
    default Optional<Authenticator> authenticator(Settings settings) {
        return Optional.empty();
    }

    /** What decides on access under these settings. By default nothing does. */
    default Optional<Authorizer> authorizer(Settings settings) {
        return Optional.empty();
    }
}
