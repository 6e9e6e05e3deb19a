package io.dragoman.transform.json;

import io.dragoman.api.settings.Settings;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.TransformerProvider;

/** {@code json-fields}: copies fields of a JSON body into properties, where selectors see them. */
public final class FieldsProvider implements TransformerProvider {
    @Override
    public String name() {
        return "json-fields";
    }

    @Override
    public Transformer create(Settings options) {
        try {
            FieldTree wanted = FieldTree.of(options.texts("fields"));
            return new Fields(new Bodies(options), wanted);
        } catch (FieldTree.BadField bad) {
            throw options.mistake("fields", String.valueOf(bad.getMessage()));
        }
    }
}
