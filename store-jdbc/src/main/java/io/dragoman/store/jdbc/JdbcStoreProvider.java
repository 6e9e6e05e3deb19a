package io.dragoman.store.jdbc;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.store.StoreProvider;
import java.util.regex.Pattern;

/** Reads {@code url}, {@code user} and {@code password}. It loads no driver, so that other stores start no slower. */
public final class JdbcStoreProvider implements StoreProvider {
    // Drivers repeat a URL in their errors and logs, where no filter of ours reaches.
    private static final Pattern HAS_PASSWORD = Pattern.compile("(?i)password\\s*=|//[^/?;]*@");

    @Override
    public String type() {
        return "jdbc";
    }

    @Override
    public Location configure(Settings settings) {
        String url = settings.text("url", "");
        String user = settings.text("user", "");
        String password = settings.text("password", "");
        if (HAS_PASSWORD.matcher(url).find()) {
            throw settings.mistake(
                    "url", "it holds a login, which would show in logs. Use the keys user and password instead.");
        }
        Dialect dialect = Dialect.of(url);
        if (dialect == null) {
            throw settings.mistake(
                    "url",
                    (url.isEmpty() ? "this key is required" : "only PostgreSQL and H2 can be used")
                            + ". Write \"jdbc:postgresql://HOST/DATABASE\" or \"jdbc:h2:/FOLDER/NAME\".");
        }
        if (url.startsWith("jdbc:h2:mem")) {
            throw settings.mistake("url", "this database would keep nothing. For that, use type = \"memory\".");
        }
        return new DatabaseLocation(dialect, url, user, password);
    }
}
