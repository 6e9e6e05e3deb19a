package io.dragoman.transform.json;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;

/** {@code json-unwrap}: takes a message out of a JSON envelope. */
public final class UnwrapProvider implements TransformerProvider {
    @Override
    public String name() {
        return "json-unwrap";
    }

    @Override
    public Transformer create(Settings options) {
        return new Unwrap(new Bodies(options), options.flag("allow_to", false), System::currentTimeMillis);
    }
}
