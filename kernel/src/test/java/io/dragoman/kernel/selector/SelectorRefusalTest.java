package io.dragoman.kernel.selector;

import static io.dragoman.kernel.selector.SelectorTest.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorRefusalTest {
    private static final Message SEVEN = with(Property.typed("a", 7), Property.typed("s", "x"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a =                        | 4  | expected a name or a value, found the end
            a = 1 b                    | 7  | expected AND, OR or the end, found 'b'
            a = 1 = 2                  | 7  | expected AND, OR or the end, found '='
            (a = 1                     | 7  | expected ')', found the end
            a = 'x                     | 5  | the quote ' is never closed
            a != 1                     | 3  | not equal is written <>
            a.b = 1                    | 2  | goes in double quotes
            a = NULL                   | 5  | write IS NULL
            a IS 1                     | 6  | expected 'NULL'
            a NOT 1                    | 7  | expected BETWEEN, IN or LIKE
            a + 1                      | 1  | expected a condition, found a number
            a AND 'x'                  | 7  | expected a condition, found a string
            NOT 1                      | 5  | expected a condition, found a number
            a > 'x'                    | 5  | expected a number, found a string
            TRUE + 1 = 2               | 1  | expected a number, found a condition
            a BETWEEN 'x' AND 'y'      | 11 | expected a number, found a string
            JMSPriority LIKE '4'       | 1  | expected a string, found a number
            a IN ()                    | 7  | expected a string in single quotes
            a IN ('x', 1)              | 12 | expected a string in single quotes
            a LIKE b                   | 8  | expected a string in single quotes
            a LIKE 'x' ESCAPE 'ab'     | 19 | expected one character
            a LIKE 'x!' ESCAPE '!'     | 8  | ends with its escape character
            a = 9223372036854775808    | 5  | malformed or out of range
            a = 1e999                  | 5  | malformed or out of range
            a = 08                     | 5  | malformed or out of range
            a = 1_                     | 5  | malformed or out of range
            a = 12abc                  | 5  | malformed or out of range
            between = 1                | 1  | found 'BETWEEN'
            """)
    void namesThePositionAndTheCause(String selector, int position, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selector.parse(selector))
                .withMessageStartingWith("invalid selector at position " + position + ": ")
                .withMessageContaining(cause);
    }

    @Test
    void quotesUsersTextOnlyBrieflyAndOnOneLine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selector.parse("a 'one\ntwo" + "o".repeat(5000) + "'"))
                .withMessageEndingWith("the string 'one?two" + "o".repeat(33) + "...'");
    }

    @Test
    void lengthIsLimited() {
        String longest = "a = 7" + " ".repeat(Selector.MAX_LENGTH - 5);

        assertThat(Selector.parse(longest).matches(SEVEN)).isTrue();
        assertRefused(longest + " ", "at most 65536 characters");
    }

    @Test
    void nestingIsLimited() {
        int most = Parser.MAX_DEPTH;

        assertThat(Selector.parse("(".repeat(most) + "a = 7" + ")".repeat(most)).matches(SEVEN))
                .isTrue();
        assertRefused("(".repeat(most + 1) + "a = 7" + ")".repeat(most + 1), "nest at most 100 deep");
        assertRefused("NOT ".repeat(10_000) + "a", "nest at most 100 deep");
        assertRefused("-".repeat(10_000) + "a = 7", "nest at most 100 deep");
    }

    @Test
    void chainsAndListsAreNotNesting() {
        assertThat(Selector.parse("(a=1)OR".repeat(9000) + " a=7").matches(SEVEN))
                .isTrue();
        assertThat(Selector.parse("a=7 AND ".repeat(8000) + "a=7").matches(SEVEN))
                .isTrue();
        assertThat(Selector.parse("a+".repeat(30_000) + "0 = 210000").matches(SEVEN))
                .isTrue();
        assertThat(Selector.parse("s IN (" + "'y',".repeat(16_000) + "'x')").matches(SEVEN))
                .isTrue();
    }

    @Test
    void aPatternThatWouldStallABacktrackingMatcherIsAnswered() {
        Selector selector = Selector.parse("s LIKE '" + "%a".repeat(500) + "%b'");

        assertThat(selector.matches(with(Property.typed("s", "a".repeat(10_000)))))
                .isFalse();
        assertRefused("s LIKE '" + "a".repeat(LikePattern.MAX_LENGTH + 1) + "'", "at most 1024 characters");
    }

    private static void assertRefused(String selector, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selector.parse(selector))
                .withMessageContaining(cause);
    }
}
