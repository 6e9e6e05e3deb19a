package io.dragoman.kernel;

import io.dragoman.api.message.Body;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import io.dragoman.kernel.routing.Route;
import io.dragoman.kernel.routing.Transform;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Routes with transformers, for tests. */
final class Transforms {
    /** Writes the body in capitals, and cannot read the body {@code bad}. */
    static final Transformer SHOUT = message -> {
        String text = message.body().content().text();
        if (text.equals("bad")) {
            throw new UnfitMessageException("it is bad");
        }
        return message.toBuilder()
                .body(Body.text(text.toUpperCase(Locale.ROOT)))
                .build();
    };

    private Transforms() {}

    static Route through(Route route, Transformer... transformers) {
        return route.transformedBy(Stream.of(transformers)
                .map(each -> new Transform("test", "", each))
                .toList());
    }

    static Route throughMissing(Route route) {
        return route.transformedBy(List.of(new Transform("test", "", null)));
    }
}
