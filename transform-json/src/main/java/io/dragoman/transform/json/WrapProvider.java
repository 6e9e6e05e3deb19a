package io.dragoman.transform.json;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;

/** {@code json-wrap}: puts a message, with its properties and fields, into a JSON envelope. */
public final class WrapProvider implements TransformerProvider {
    @Override
    public String name() {
        return "json-wrap";
    }

    @Override
    public Transformer create(Settings options) {
        return new Wrap(new Bodies(options));
    }
}
