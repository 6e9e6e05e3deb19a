package io.dragoman.transform.json;

import static io.dragoman.api.message.Property.typed;
import static io.dragoman.transform.json.Options.fromDevice;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Identifier;
import io.dragoman.api.message.Message;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    private static final long NOW = 1_000_000;
    private static final String FULL = "{'id':'m1','correlation_id':'c1','reply_to':'topic://replies.7',"
            + "'subject':'s','group':'g','content_type':'application/json','priority':9,'expires_at':5,"
            + "'properties':{'unit':'°C','n':7,'x':0.5,'ok':false},'body':{'t': [1.10, 'ü']}}";

    private final Transformer wrap = new WrapProvider().create(Options.NONE);
    private final Transformer unwrap = new Unwrap(new Bodies(Options.NONE), false, () -> NOW);

    @Test
    void everyFieldComesOutOfAnEnvelopeAndGoesBackIn() throws Exception {
        Message got = unwrap.transform(fromDevice(FULL));

        assertThat(got.body().content().text()).isEqualTo("{\"t\": [1.10, \"ü\"]}");
        assertThat(got.body().kind()).isEqualTo(Body.Kind.TEXT);
        assertThat(got.replyTo()).isEqualTo(Address.topic("replies.7"));
        assertThat(got.correlation()).isEqualTo(new Identifier("c1"));
        assertThat(got.properties())
                .containsExactly(typed("unit", "°C"), typed("n", 7), typed("x", 0.5), typed("ok", false));
        assertThat(textOf(wrap.transform(got))).isEqualTo(FULL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'body':'a\\nb'}               | `a\nb`   | TEXT  |
            {'body': -1.50e3 ,'id':7}      | -1.50e3  | TEXT  | application/json
            {'body':true}                  | true     | TEXT  | application/json
            {'body':[ ],'reply_to':null}   | [ ]      | TEXT  | application/json
            {'body_base64':'aGk='}         | hi       | BYTES |
            {}                             | ``       | BYTES |
            """)
    void theBodyIsTextJsonOrBytes(String envelope, String body, Body.Kind kind, String type) throws Exception {
        Message got = unwrap.transform(
                fromDevice(envelope).toBuilder().contentType("of/envelope").build());

        assertThat(got.body().content().text()).isEqualTo(body);
        assertThat(got.body().kind()).isEqualTo(kind);
        assertThat(got.contentType()).isEqualTo(type);
    }

    @Test
    void aTimeToLiveStartsNowAndWhatAnEarlierRouteSetStands() throws Exception {
        Message got =
                unwrap.transform(fromDevice("{'ttl':500,'group':'own','properties':{'device':'other'}}").toBuilder()
                        .group("routed")
                        .properties(List.of(typed("device", "seven")))
                        .build());

        assertThat(got.expiresAt()).isEqualTo(NOW + 500);
        assertThat(got.group()).isEqualTo("routed");
        assertThat(got.properties()).containsExactly(typed("device", "seven"));
    }

    @Test
    void anEnvelopeChoosesItsAddressOnlyWhereTheRouteAllows() throws Exception {
        Message answer = fromDevice("{'to':'queue://$temp.1'}");

        assertThat(new UnwrapProvider()
                        .create(Options.of("allow_to", true))
                        .transform(answer)
                        .address())
                .isEqualTo(Address.queue("$temp.1"));
        assertThatThrownBy(() -> new UnwrapProvider().create(Options.NONE).transform(answer))
                .hasMessageContaining("allow_to");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [1]                                  | is a JSON object
            {'temp':21}                          | has no key "temp"
            {'body':1,'body':2}                  | body twice
            {'body':1,'body_base64':''}          | not both
            {'ttl':1,'expires_at':1}             | not both
            {'body_base64':'?'}                  | valid Base64
            {'body_base64':1}                    | a string
            {'reply_to':'replies/7'}             | an address such as
            {'priority':10}                      | from 0 to 9
            {'ttl':99999999999999999999}         | a whole number
            {'subject':{}}                       | a string
            {'properties':[]}                    | an object
            {'properties':{'a':[]}}              | each property
            {'properties':{'a':1,'a':1}}         | twice
            {'properties':{'JMSXGroupID':'g'}}   | envelope's group
            {'body':{'a':1}                      | is not JSON
            """)
    void aMalformedEnvelopeIsUnfit(String envelope, String cause) {
        assertThatThrownBy(() -> unwrap.transform(fromDevice(envelope)))
                .isInstanceOf(UnfitMessageException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,'reply_to':'queue://forged'", "{}}", "'text'", "null", "", "12", "{'a':[1]}"})
    void aBodyThatClaimsToBeJsonCannotLeaveItsPlace(String body) throws Exception {
        Message sent =
                fromDevice(body).toBuilder().contentType("application/json").build();
        Message got = unwrap.transform(wrap.transform(sent));

        assertThat(got.body().content()).isEqualTo(sent.body().content());
        assertThat(got.replyTo()).isNull();
    }

    @Test
    void aMapIsNestedAndOfRepeatedPropertiesTheFirstIsWritten() throws Exception {
        Message sent = fromDevice("").toBuilder()
                .body(Body.map(Map.of("t", 1)))
                .properties(List.of(typed("a", Double.NaN), typed("a", 2), typed("list", List.of(1)), typed("n", null)))
                .build();

        assertThat(textOf(wrap.transform(sent)))
                .isEqualTo("{'properties':{'a':'NaN','list':'[1]','n':null},'body':{'t':1}}");
    }

    @Test
    void aCorrelationComesBackInItsOwnType() throws Exception {
        for (Object value : List.of(7L, new UUID(1, 2), Bytes.wrap(new byte[] {-1}), "ID:NUMBER:7", "plain")) {
            Message sent = fromDevice("").toBuilder()
                    .correlation(new Identifier(value))
                    .build();

            assertThat(unwrap.transform(bare(wrap.transform(sent))).correlation())
                    .isEqualTo(sent.correlation());
        }
    }

    @Test
    void whatClearsARetainedValueStaysEmpty() throws Exception {
        Message clearing = fromDevice("").toBuilder().retain(true).build();

        for (Transformer each : List.of(wrap, unwrap, new FieldsProvider().create(Options.NONE))) {
            assertThat(each.transform(clearing)).isSameAs(clearing);
        }
    }

    @Test
    void damagedEnvelopesAreReadOrUnfitAndAnyBytesSurviveARoundTrip() throws Exception {
        Random random = new Random(1);
        byte[] signs = "{}[]\",:\\0e-u \u0000".getBytes(UTF_8);
        Transformer fields = new FieldsProvider().create(Options.of("fields", List.of("body.t.1", "priority")));
        int read = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = fromDevice(FULL).body().content().toArray();
            for (int left = random.nextInt(3); left >= 0; left--) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? signs[random.nextInt(signs.length)] : (byte) random.nextInt();
            }
            Message sent = fromDevice("").toBuilder()
                    .body(Body.untyped(Bytes.wrap(bytes)))
                    .contentType("application/json")
                    .build();
            assertThat(unwrap.transform(wrap.transform(sent)).body().content()).isEqualTo(Bytes.wrap(bytes));
            try {
                unwrap.transform(fields.transform(sent));
                read++;
            } catch (UnfitMessageException unfit) {
                assertThat(unfit.getMessage()).hasSizeLessThan(300);
            }
        }
        assertThat(read).isBetween(1, 4999);
    }

    /** As a client of MQTT 3.1.1 would pass it on. */
    private static Message bare(Message message) {
        return Message.to(message.address()).body(message.body()).build();
    }

    private static String textOf(Message message) {
        return message.body().content().text().replace('"', '\'');
    }
}
