package io.dragoman.transform.json;

import static io.dragoman.api.message.Property.typed;
import static io.dragoman.transform.json.Options.fromDevice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldsTest {
    private final Transformer all = new FieldsProvider().create(Options.NONE);

    @Test
    void withNoListEachSimpleValueAtTheTopKeepsItsType() throws Exception {
        Message sent = fromDevice("{'t':21.5,'n':7,'big':12345678901,'huge':1e999,'ok':true,'é':'\\u00e9',"
                + "'none':null,'deep':{'x':1},'list':[{'y':2}],'dragoman_delay':5,'JMSXGroupID':'g','':1}");
        Message got = all.transform(sent);

        assertThat(got.properties())
                .containsExactly(
                        typed("t", 21.5),
                        typed("n", 7),
                        typed("big", 12_345_678_901L),
                        typed("huge", "1e999"),
                        typed("ok", true),
                        typed("é", "é"));
        assertThat(got.body()).isSameAs(sent.body());
    }

    @Test
    void listedFieldsAreFoundAtAnyDepthAndTheRestIsLeft() throws Exception {
        Transformer some = listing("battery.level", "readings.1.v as second", "absent", "battery", "t.x");
        Message got = some.transform(fromDevice(
                "{'other':{'battery':{'level':1}},'t':3,'battery':{'level':80},'readings':[{'v':1},{'v':2},[3]]}"));

        assertThat(got.properties()).containsExactly(typed("battery_level", 80), typed("second", 2));
    }

    @Test
    void aPayloadDoesNotReplaceAPropertyThatTheMessageHas() throws Exception {
        Message routed = fromDevice("{'device':'other','t':1}").toBuilder()
                .properties(List.of(typed("device", "seven")))
                .build();

        assertThat(all.transform(routed).properties()).containsExactly(typed("device", "seven"), typed("t", 1));
    }

    @Test
    void aMapIsReadAsItsJson() throws Exception {
        Message map = fromDevice("").toBuilder().body(Body.map(Map.of("t", 1))).build();

        assertThat(all.transform(map).properties()).containsExactly(typed("t", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"21.5", "'text'", "[1,2]", "{}", " null\n"})
    void jsonWithNoFieldsPassesAsItIs(String json) throws Exception {
        Message sent = fromDevice(json);

        assertThat(all.transform(sent)).isSameAs(sent);
        assertThat(listing("t").transform(sent)).isSameAs(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                  | is empty
            secret              | is not JSON, near byte
            {'t':1              | is not JSON
            {'t':[1,            | is not JSON
            {'t':1}{'t':2}      | goes on after its JSON, near byte 7
            {'t':1,'t':2}       | gives "t" twice
            {'skipped':[1,,2]}  | is not JSON
            {'t':NaN}           | is not JSON
            """)
    void whatIsNotJsonIsUnfitAndNotQuoted(String body, String cause) {
        for (Transformer fields : List.of(all, listing("t", "t.5"))) {
            assertThatThrownBy(() -> fields.transform(fromDevice(body)))
                    .isInstanceOf(UnfitMessageException.class)
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining("secret");
        }
    }

    @Test
    void theWorkIsBounded() throws Exception {
        Transformer small = new FieldsProvider().create(Options.of("max_size", 7L));
        small.transform(fromDevice("{'t':1}"));
        all.transform(fromDevice("[".repeat(64) + "]".repeat(64)));

        assertThatThrownBy(() -> small.transform(fromDevice("{'t':12}"))).hasMessageContaining("more than 7 bytes");
        for (String json : List.of(
                "[".repeat(65) + "]".repeat(65), "{'t':" + "9".repeat(101) + "}", "{'" + "n".repeat(1100) + "':1}")) {
            assertThatThrownBy(() -> all.transform(fromDevice(json))).hasMessageContaining("nests more than 64");
        }
        Message overlong = fromDevice("").toBuilder()
                .body(Body.untyped(Bytes.wrap(new byte[] {'"', (byte) 0xC0, (byte) 0x80, '"'})))
                .build();
        assertThatThrownBy(() -> all.transform(overlong)).hasMessageContaining("UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a..b", "t", "other as t", "x as dragoman_delay", "JMSType"})
    void aMistakeInTheListIsNamed(String field) {
        assertThatThrownBy(() -> listing("t", field)).hasMessageStartingWith("fields: ");
    }

    private static Transformer listing(String... fields) {
        return new FieldsProvider().create(Options.of("fields", List.of(fields)));
    }
}
