package io.dragoman.kernel.selector;

import static io.dragoman.kernel.selector.Truth.FALSE;
import static io.dragoman.kernel.selector.Truth.TRUE;
import static io.dragoman.kernel.selector.Truth.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.message.Property;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final UUID UNIQUE = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    private static final Message MESSAGE = with(
                    Property.typed("color", "blue"),
                    Property.typed("color", "red"),
                    Property.typed("digits", "7"),
                    Property.typed("count", 7),
                    Property.typed("tiny", (byte) -3),
                    Property.typed("ratio", 1.1f),
                    Property.typed("weight", 2.5),
                    Property.typed("nan", Double.NaN),
                    Property.typed("huge", new BigInteger("18446744073709551615")),
                    Property.typed("urgent", true),
                    Property.typed("nothing", null),
                    Property.typed("bytes", Bytes.utf8("7")),
                    Property.typed("unique", UNIQUE),
                    Property.typed("when", Instant.ofEpochMilli(1234)),
                    Property.typed("never", Instant.MAX),
                    Property.typed("odd \"name\"", "it's 100%"),
                    Property.typed("smile", "a\uD83D\uDE00b"),
                    Property.untyped("level", "010"),
                    Property.untyped("limit", "9.5"),
                    Property.untyped("flag", "True"),
                    Property.untyped("word", "7up"))
            .toBuilder()
            .priority(8)
            .persistent(true)
            .createdAt(1000)
            .expiresAt(3000)
            .subject("order")
            .group("eu")
            .build();

    static Message with(Property... properties) {
        return Message.to(Address.parse("queue://q"))
                .properties(List.of(properties))
                .build();
    }

    /** From outside, unknown is what matches neither as it stands nor negated. */
    static Truth truth(String selector, Message message) {
        if (Selector.parse(selector).matches(message)) {
            return TRUE;
        }
        return Selector.parse("NOT (" + selector + ")").matches(message) ? FALSE : UNKNOWN;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "color = 'blue' and Count is null AnD color <> 'Blue'",
                "TRUE OR FALSE AND FALSE",
                "NOT count = 8 AND NOT NOT urgent",
                "urgent = TRUE AND (count > 1) = urgent",
                "missing = 1 OR urgent",
                "1 + 2 * 3 = count AND 10 - 2 - 1 = count AND 28 / 2 / 2 = count AND (1 + 2) * 3 = 9",
                "count / 2 = 3 AND count / 2.0 = 3.5 AND count = 7.0 AND count * weight = 17.5",
                "-tiny = 3 AND +tiny = -3 AND - -count = 7 AND 8 -1 = count",
                "ratio = 1.1f AND ratio <> 1.1 AND 16777217 = 16777216f AND 16777217 <> 16777216d",
                "9007199254740993 > 9007199254740992 AND 2147483647 + 1 = 2147483648",
                "huge > 9223372036854775807 AND huge < 2e19",
                "0x1F = 31 AND 017 = 15 AND 0b101 = 5 AND 1_000L = 1000 AND 0xFFFFFFFFFFFFFFFFL = -1 AND 0xE+1 = 15",
                "7. = 7 AND .5 = 0.5 AND 7E3 = 7000 AND -57.9e-1 = -5.79 AND 0x1.8p1 = 3 AND 09.0 = 9",
                "-9223372036854775808 < -9223372036854775807",
                "nan <> nan",
                "count BETWEEN 7 AND 7.5 AND count NOT BETWEEN 8 AND 9 AND count NOT BETWEEN 8 AND missing",
                "color IN ('red', 'blue') AND color NOT IN ('red')",
                "color LIKE 'b_u%' AND color LIKE '%' AND color NOT LIKE 'b.*' AND smile LIKE 'a_b'",
                "\"odd \"\"name\"\"\" LIKE 'it''s %!%' ESCAPE '!'",
                "\"color\" = 'blue' AND \"AND\" IS NULL",
                "nothing IS NULL AND missing IS NULL AND bytes IS NOT NULL AND never IS NOT NULL",
                "unique = '123e4567-e89b-12d3-a456-426614174000' AND when = 1234",
                "level = 10 AND level = '010' AND level <> '10' AND level > limit AND level + limit = 19.5",
                "flag AND flag = TRUE AND flag <> FALSE AND flag = 'True' AND word LIKE '7%' AND word IN ('7up')",
                "JMSPriority = 8 AND JMSDeliveryMode = 'PERSISTENT' AND JMSExpiration - JMSTimestamp = 2000",
                "JMSType = 'order' AND JMSXGroupID = 'eu' AND JMSMessageID IS NULL AND JMSCorrelationID IS NULL",
                "count\t=\r\n7\f"
            })
    void isTrue(String selector) {
        assertThat(truth(selector, MESSAGE)).isEqualTo(TRUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "color = 'red'",
                "missing = 1 AND FALSE",
                "digits = 7 OR digits <> 7 OR digits > 1 OR count = '7' OR count <> '7' OR urgent = 1",
                "color >= color OR urgent >= urgent OR bytes = bytes OR bytes <> '7'",
                "word = 7 OR word <> 7 OR word = TRUE OR word <> TRUE",
                "color BETWEEN 1 AND 2 OR color NOT BETWEEN 1 AND 2",
                "count BETWEEN 8 AND missing",
                "count IN ('7') OR count LIKE '7'",
                "nan = nan OR nan < 1 OR nan >= 1",
                "color LIKE 'blu' OR color LIKE 'blue_' OR color LIKE 'b!%' ESCAPE '!' OR smile LIKE 'a__b'"
            })
    void isFalse(String selector) {
        assertThat(truth(selector, MESSAGE)).isEqualTo(FALSE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "missing",
                "color",
                "missing = 1",
                "missing <> missing",
                "nothing = 'x'",
                "missing = 1 AND TRUE",
                "missing = 1 OR FALSE",
                "missing + 1 > 0",
                "color + 1 > 0",
                "missing NOT BETWEEN 1 AND 2",
                "missing NOT IN ('a')",
                "missing NOT LIKE 'a'",
                "count / 0 = 0",
                "weight / 0 > 0",
                "9223372036854775807 + count > 0",
                "-9223372036854775808 / -1 < 0",
                "huge + 1 > 0"
            })
    void isUnknown(String selector) {
        assertThat(truth(selector, MESSAGE)).isEqualTo(UNKNOWN);
    }

    @Test
    void headersOfABareMessageHaveTheirJmsDefaults() {
        String defaults = "JMSPriority = 4 AND JMSDeliveryMode = 'NON_PERSISTENT' AND JMSTimestamp = 0"
                + " AND JMSExpiration = 0 AND JMSType IS NULL AND JMSXGroupID IS NULL";

        assertThat(truth(defaults, with())).isEqualTo(TRUE);
    }

    @Test
    void anIdIsFoundByTheBrokersSpellingAndByTheOneThatJmsShows() {
        assertSpellings("JMSMessageID", "ID:abc:1", "ID:abc:1");
        assertSpellings("JMSMessageID", "plain", "plain", "ID:AMQP_NO_PREFIX:plain");
        assertSpellings("JMSMessageID", -1L, "ID:NUMBER:18446744073709551615", "ID:AMQP_ULONG:18446744073709551615");
        assertSpellings("JMSCorrelationID", "plain", "plain");
        assertSpellings("JMSCorrelationID", UNIQUE, "ID:UUID:" + UNIQUE, "ID:AMQP_UUID:" + UNIQUE);
        assertSpellings("JMSCorrelationID", Bytes.wrap(new byte[] {0, -1}), "ID:BINARY:00FF", "ID:AMQP_BINARY:00FF");
        assertSpellings("JMSCorrelationID", "ID:AMQP_ULONG:7", "ID:AMQP_STRING:ID:AMQP_ULONG:7");
    }

    @Test
    void aBlankSelectorMatchesEverything() {
        assertThat(Selector.parse(" ").matches(with())).isTrue();
    }

    @Test
    void selectorsAreEqualByText() {
        assertThat(Selector.parse("a = 1"))
                .isEqualTo(Selector.parse("a = 1"))
                .hasSameHashCodeAs(Selector.parse("a = 1"))
                .isNotEqualTo(Selector.parse("a=1"));
    }

    private static void assertSpellings(String header, Object value, String... spellings) {
        Identifier id = new Identifier(value);
        Message message = with().toBuilder().id(id).correlation(id).build();
        for (String spelling : spellings) {
            String found = "H = 'S' AND 'S' = H AND NOT H <> 'S' AND H IN ('S') AND H LIKE 'S'";
            assertThat(truth(found.replace("'S'", "'" + spelling + "'").replace("H ", header + " "), message))
                    .as(spelling)
                    .isEqualTo(TRUE);
        }
        assertThat(truth(header + " = 'other'", message)).isEqualTo(FALSE);
    }
}
