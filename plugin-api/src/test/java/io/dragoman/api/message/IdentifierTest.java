package io.dragoman.api.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class IdentifierTest {
    @Property(seed = "1")
    void everyIdentifierComesBackFromTextAndFromBytes(@ForAll("identifiers") Identifier id) {
        assertThat(Identifier.fromText(id.asText())).isEqualTo(id);
        assertThat(Identifier.fromBytes(id.asBytes())).isEqualTo(id);
    }

    @Property(seed = "2")
    void everyTextAndAllBytesComeBackFromAnIdentifier(@ForAll("texts") String text, @ForAll byte[] bytes) {
        assertThat(Identifier.fromText(text).asText()).isEqualTo(text);
        assertThat(Identifier.fromBytes(Bytes.utf8(text)).asBytes()).isEqualTo(Bytes.utf8(text));
        assertThat(Identifier.fromBytes(Bytes.wrap(bytes)).asBytes()).isEqualTo(Bytes.wrap(bytes));
    }

    @Test
    void ordinaryValuesLookLikeThemselves() {
        Bytes binary = Bytes.wrap(new byte[] {0, -1});

        assertThat(new Identifier("order-17").asBytes().text()).isEqualTo("order-17");
        assertThat(new Identifier(binary).asBytes()).isEqualTo(binary);
        assertThat(new Identifier(binary).asText()).isEqualTo("ID:BINARY:00FF");
        assertThat(new Identifier(-1L).asText()).isEqualTo("ID:NUMBER:18446744073709551615");
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "ID:TEXT:",
                        "ID:NUMBER:",
                        "ID:BINARY:",
                        "ID:UUID:",
                        "7",
                        "07",
                        "00FF",
                        "00ff",
                        "41",
                        "é",
                        "+",
                        new UUID(1, 2).toString(),
                        "1-1-1-1-1")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<Identifier> identifiers() {
        return Arbitraries.<Object>oneOf(
                        texts(),
                        texts().map(Bytes::utf8),
                        Arbitraries.bytes().array(byte[].class).map(Bytes::wrap),
                        Arbitraries.longs(),
                        Arbitraries.longs().map(bits -> new UUID(bits, ~bits)))
                .map(Identifier::new);
    }
}
