package io.dragoman.kernel.selector;

import static io.dragoman.kernel.selector.SelectorTest.truth;
import static io.dragoman.kernel.selector.SelectorTest.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class SelectorPropertiesTest {
    private static final String SEED = "20260101";

    /** A condition with its value in Kleene's logic, where false is 0, unknown 1 and true 2. */
    record Formula(String text, int value) {}

    @net.jqwik.api.Property(seed = SEED)
    void logicHasThreeValues(@ForAll("formulas") Formula formula) {
        Truth expected = List.of(Truth.FALSE, Truth.UNKNOWN, Truth.TRUE).get(formula.value());

        assertThat(truth(formula.text(), with())).isEqualTo(expected);
    }

    @net.jqwik.api.Property(seed = SEED, tries = 5000)
    void likeAgreesWithARegularExpression(
            @ForAll @Chars({'a', 'b', '%', '_'}) @StringLength(max = 7) String pattern,
            @ForAll @Chars({'a', 'b', '\n'}) @StringLength(max = 7) String text) {
        boolean expected = text.matches("(?s)" + pattern.replace("%", ".*").replace('_', '.'));

        assertThat(truth("s LIKE '" + pattern + "'", with(Property.typed("s", text))))
                .isEqualTo(Truth.of(expected));
    }

    @net.jqwik.api.Property(seed = SEED)
    void anyNameAndTextCanBeQuoted(@ForAll @StringLength(max = 30) String text) {
        String name = '"' + text.replace("\"", "\"\"") + '"';
        String literal = text.replace("'", "''");
        String pattern = literal.replaceAll("[%_!]", "!$0");

        assertThat(truth(
                        name + " = '" + literal + "' AND " + name + " LIKE '" + pattern + "' ESCAPE '!'",
                        with(Property.typed(text, text))))
                .isEqualTo(Truth.TRUE);
    }

    @net.jqwik.api.Property(seed = SEED)
    void numbersArePromotedAsInJava(@ForAll int whole, @ForAll float single, @ForAll short small) {
        Message message = with(Property.typed("i", whole), Property.typed("f", single), Property.typed("s", small));
        String sums = "i * s = " + (long) whole * small + " AND f / 3 + i = " + (single / 3 + whole)
                + "f AND f / 3.0 - s = " + (single / 3.0 - small);

        assertThat(truth(sums, message)).isEqualTo(Truth.TRUE);
        assertThat(truth("i < f", message)).isEqualTo(Truth.of(whole < single));
    }

    @net.jqwik.api.Property(seed = SEED, tries = 5000)
    void untypedTextIsANumberExactlyWhenItIsADecimal(
            @ForAll @Chars({'0', '1', '9', '.', '-', '+', 'e', 'x'}) @StringLength(max = 5) String text) {
        Number read = Numerals.decimal(text);

        try {
            double expected = new BigDecimal(text).doubleValue();
            assertThat(read != null && read.doubleValue() == expected).isTrue();
        } catch (NumberFormatException notADecimal) {
            assertThat(read).isNull();
        }
    }

    @net.jqwik.api.Property(seed = SEED, tries = 5000)
    void aTextIsRefusedWithAPositionOrIsNeverBothTrueAndFalse(
            @ForAll("nearSelectors") String text, @ForAll("values") Object a, @ForAll("values") Object b) {
        Selector selector;
        try {
            selector = Selector.parse(text);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageMatching("invalid selector at position \\d+: .+");
            return;
        }
        Message message = with(Property.typed("a", a), new Property("b", b, b instanceof String));

        assertThat(selector.matches(message)
                        && Selector.parse("NOT (" + text + ")").matches(message))
                .isFalse();
    }

    @Provide
    Arbitrary<Formula> formulas() {
        Arbitrary<Formula> atoms =
                Arbitraries.of(new Formula("1 = 2", 0), new Formula("absent = 1", 1), new Formula("TRUE", 2));
        return Arbitraries.recursive(
                () -> atoms,
                inner -> Arbitraries.oneOf(
                        inner.map(x -> new Formula("NOT " + x.text(), 2 - x.value())),
                        Combinators.combine(inner, inner, inner)
                                .as((x, y, z) -> new Formula(
                                        "(" + x.text() + " OR " + y.text() + " AND " + z.text() + ")",
                                        Math.max(x.value(), Math.min(y.value(), z.value()))))),
                0,
                4);
    }

    @Provide
    Arbitrary<String> nearSelectors() {
        Arbitrary<String> operands = Arbitraries.of("a", "b", "-a", "b", "0", "1.5f", "'1'", "TRUE", "(a", "b)", "'");
        Arbitrary<String> operators =
                Arbitraries.of("=", "<>", "<", "+", "*", "/", "-", "AND", "OR", "LIKE", "BETWEEN", "IS", "\u0000");
        return Combinators.combine(operands, operators, operands, operators, operands)
                .as((first, op, second, next, third) -> String.join(" ", first, op, second, next, third));
    }

    @Provide
    Arbitrary<Object> values() {
        return Arbitraries.of(
                0,
                -1,
                Long.MIN_VALUE,
                Float.NaN,
                Double.NEGATIVE_INFINITY,
                BigInteger.TEN.pow(400),
                true,
                "",
                "1e999",
                "99999999999999999999",
                "false",
                Instant.MIN,
                Bytes.utf8("x"),
                List.of(1));
    }
}
