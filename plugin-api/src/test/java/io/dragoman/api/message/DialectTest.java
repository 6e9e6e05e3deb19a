package io.dragoman.api.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DialectTest {
    private final Dialect dialect = new Dialect(
            "Plain", List.of(Loss.SUBJECT, Loss.PROPERTY_TYPES, Loss.REPEATED_PROPERTIES.unlessOriginal("plain")));

    @Test
    void aMessageLosesOnlyWhatItHas() {
        Message.Builder message = Message.to(Address.queue("a")).properties(List.of(Property.typed("n", "text")));
        assertThat(dialect.lostFrom(message.build())).isEmpty();

        message.properties(List.of(Property.typed("n", 1), Property.typed("n", 2)));
        assertThat(dialect.lostFrom(message.build())).containsExactly("property types", "repeated properties");

        message.original(new Original("plain", Bytes.EMPTY));
        assertThat(dialect.lostFrom(message.build())).containsExactly("property types");
    }
}
