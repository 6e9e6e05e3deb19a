package io.dragoman.server.activemq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import io.dragoman.server.config.Configuration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionTest {
    private static final String OPEN_CONNECTOR =
            "<transportConnectors><transportConnector uri='tcp://0.0.0.0:61616'/></transportConnectors>";
    private static final String POLICIES = """
            <destinationPolicy><policyMap><policyEntries>
              <policyEntry topic="PRICES.>" advisoryForDiscardingMessages="true">
                <pendingMessageLimitStrategy><prefetchRatePendingMessageLimitStrategy multiplier="2.5"/></pendingMessageLimitStrategy>
                <messageEvictionStrategy><uniquePropertyMessageEvictionStrategy propertyName="STOCK"/></messageEvictionStrategy>
                <subscriptionRecoveryPolicy><timedSubscriptionRecoveryPolicy recoverDuration="10000"/></subscriptionRecoveryPolicy>
                <slowConsumerStrategy><abortSlowConsumerStrategy maxSlowDuration="5000"/></slowConsumerStrategy>
              </policyEntry>
              <policyEntry topic="PRICES.AUDIT"/>
              <policyEntry queue="orders,refunds" allConsumersExclusiveByDefault="true">
                <deadLetterStrategy><individualDeadLetterStrategy queuePrefix="DEAD."/></deadLetterStrategy>
              </policyEntry>
            </policyEntries></policyMap></destinationPolicy>
            <plugins><redeliveryPlugin><redeliveryPolicyMap><redeliveryPolicyMap><defaultEntry>
              <redeliveryPolicy maximumRedeliveries="3" initialRedeliveryDelay="500" useExponentialBackOff="true"/>
            </defaultEntry></redeliveryPolicyMap></redeliveryPolicyMap></redeliveryPlugin></plugins>
            """;
    private static final String ROUTES = """
            <destinationInterceptors><virtualDestinationInterceptor><virtualDestinations>
              <compositeQueue name="in" forwardOnly="false"><forwardTo>
                <queue physicalName="all"/>
                <filteredDestination selector="odd = 'yes'" topic="odd"/>
                <filteredDestination selector="not a selector (" queue="never"/>
              </forwardTo></compositeQueue>
              <compositeQueue name="all"><forwardTo><queue physicalName="in"/></forwardTo></compositeQueue>
              <virtualTopic name="Orders.>" prefix="Readers.*."/>
            </virtualDestinations></virtualDestinationInterceptor></destinationInterceptors>
            """;
    private static final String STORE = """
            <persistenceAdapter><mKahaDB><filteredPersistenceAdapters>
              <filteredKahaDB queue="fast.>"/>
              <filteredKahaDB><persistenceAdapter>
                <kahaDB journalMaxFileLength="32mb" journalDiskSyncStrategy="periodic" journalDiskSyncInterval="250"/>
              </persistenceAdapter></filteredKahaDB>
            </filteredPersistenceAdapters></mKahaDB></persistenceAdapter>
            <systemUsage><systemUsage><storeUsage><storeUsage limit="10 gb"/></storeUsage></systemUsage></systemUsage>
            """;

    private String toml;
    private List<String> notes;
    private Configuration configuration;

    @Test
    void connectorsBecomeListenersAndLimits() {
        convert("""
                <transportConnectors>
                  <transportConnector uri="nio://0.0.0.0:${port}?maximumConnections=10&amp;wireFormat.maxFrameSize=1048576"/>
                  <transportConnector uri="mqtt+nio://[::1]:${unset:1884}?maximumConnections=5&amp;trace=true"/>
                  <transportConnector uri="vm://embedded"/>
                </transportConnectors>""");

        assertThat(toml)
                .contains("bind = \"0.0.0.0:7000\"\nprotocols = [\"openwire\"]")
                .contains("bind = \"[::1]:1884\"\nprotocols = [\"mqtt\"]")
                .contains("\nmax_connections = 15", "\nmax_message_size = \"1MB\"", "\nallow_anonymous = true");
        assertThat(notes).anyMatch(note -> note.startsWith("3 <transportConnector> trace: left out"));
        assertThat(notes).anyMatch(note -> note.startsWith("4 <transportConnector>: left out"));
    }

    @Test
    void anEncryptedConnectorNeverBecomesAPlainOne() {
        convert("<transportConnectors><transportConnector uri='amqp+ssl://0.0.0.0:5671'/></transportConnectors>");

        assertThat(configuration.listeners()).noneMatch(each -> each.address().getPort() == 5671);
        assertThat(toml).contains("# bind = \"0.0.0.0:5671\"");
        assertThat(notes).anyMatch(note -> note.contains("commented out"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<jaasAuthenticationPlugin/>",
                "<bean class='com.example.Gatekeeper'/>",
                "<authorizationPlugin><map><cachedLDAPAuthorizationMap/></map></authorizationPlugin>",
                "<simpleAuthenticationPlugin><users><authenticationUser username='a' password='${unset}'/>"
                        + "<authenticationUser username='b' password='ENC(xyz)'/>"
                        + "<authenticationUser username='c' password='#{vault.c}'/></users></simpleAuthenticationPlugin>"
            })
    void aGuardThatCannotBeCarriedKeepsTheBrokerOnLoopback(String plugin) {
        convert("<plugins>" + plugin + "</plugins>" + OPEN_CONNECTOR);

        assertThat(toml).contains("\nbind = \"127.0.0.1:61616\"").doesNotContain("0.0.0.0", "password_hash");
    }

    @Test
    void theAnonymousGroupsRightsGoToClientsWithoutALogin() {
        convert("""
                <plugins>
                  <simpleAuthenticationPlugin anonymousAccessAllowed="true" anonymousGroup="guests"/>
                  <authorizationPlugin><map><authorizationMap><authorizationEntries>
                    <authorizationEntry topic="news.>" read="guests" write="anonymous, editors"/>
                  </authorizationEntries></authorizationMap></map></authorizationPlugin>
                </plugins>""");

        assertThat(toml)
                .contains("role = \"anonymous\"\nallow = [\"receive\"]\nmatch = \"topic://news.>\"")
                .contains("role = \"editors\"\nallow = [\"send\"]")
                .containsOnlyOnce("role = \"anonymous\"");
    }

    @Test
    void policyEntriesKeepTheirStrategiesAndInheritNothing() {
        convert(POLICIES);

        Rules prices = rulesAt("topic://PRICES.X");
        assertThat(prices.pendingLimit(10)).isEqualTo(25);
        assertThat(prices.get(Setting.EVICTION_PROPERTY)).isEqualTo("STOCK");
        assertThat(prices.get(Setting.RECOVERY_DURATION)).isEqualTo(Duration.ofSeconds(10));
        assertThat(prices.get(Setting.SLOW_CONSUMER_TIMEOUT)).isEqualTo(Duration.ofSeconds(5));
        Rules audit = rulesAt("topic://PRICES.AUDIT");
        assertThat(audit.pendingLimit(10)).isEqualTo(Setting.UNLIMITED);
        assertThat(audit.get(Setting.RECOVERY)).isEqualTo(Setting.Recovery.NONE);
        assertThat(audit.get(Setting.EVENTS)).isEmpty();
        Rules refunds = rulesAt("queue://refunds");
        assertThat(refunds.get(Setting.EXCLUSIVE)).isTrue();
        assertThat(refunds.get(Setting.DEAD_LETTER)).isEqualTo(Address.queue("DEAD.refunds"));
        assertThat(refunds.get(Setting.MAX_DELIVERIES)).isEqualTo(4);
        assertThat(refunds.redeliveryDelayMillis(2)).isEqualTo(2500);
    }

    @Test
    void compositesBecomeRoutesButForACycleOrABadSelector() {
        convert(ROUTES);

        assertThat(configuration.routes().forwardsFrom(Address.queue("in")))
                .noneMatch(forward -> forward.moves())
                .flatExtracting(forward -> forward.targets())
                .containsExactly(Address.queue("all"), Address.topic("odd"));
        assertThat(notes)
                .anyMatch(note -> note.startsWith("5 <filteredDestination>") && note.contains("commented out"))
                .anyMatch(note -> note.startsWith("7 <compositeQueue all>") && note.contains("cycle"))
                .anyMatch(note -> note.startsWith("8 <virtualTopic Orders.>>: left out"));
    }

    @Test
    void kahaSettingsBecomeTheStores() {
        convert(STORE);

        assertThat(toml).contains("\nsegment_size = \"32MB\"", "\nsync = \"250ms\"", "\nmax_size = \"10GB\"");
        assertThat(rulesAt("queue://fast.a").get(Setting.JOURNAL)).isEqualTo("journal-1");
    }

    @Test
    void anUnknownAttributeOrChildIsNamedWhereverItStands() {
        String xml = POLICIES + ROUTES.replaceAll("<virtualTopic.*/>", "") + STORE + OPEN_CONNECTOR;
        Matcher tags = Pattern.compile("<\\w+(?:\\s+\\w+=(?:\"[^\"]*\"|'[^']*'))*(/?)>")
                .matcher(xml);
        int places = 0;
        while (tags.find()) {
            boolean empty = !tags.group(1).isEmpty();
            String name = tags.group().split("[< />]", -1)[1];
            convert(xml.substring(0, tags.start(1)) + " oddity='1'><stranger/>" + (empty ? "</" + name + ">" : "")
                    + xml.substring(tags.end()));
            assertThat(String.join("\n", notes)).as(name).contains("oddity: left out", "<stranger>: left out");
            places++;
        }
        assertThat(places).isGreaterThan(40);
    }

    @Test
    void aNameCannotEscapeFromItsString() {
        convert("""
                <destinationPolicy><policyMap><policyEntries>
                  <policyEntry queue="a&quot;&#10;[auth]\\" strictOrderDispatch="true"/>
                </policyEntries></policyMap></destinationPolicy>""");

        assertThat(rulesAt("queue://a\"\n[auth]\\").get(Setting.DISPATCH)).isEqualTo(Setting.Dispatch.STRICT_ORDER);
    }

    @Test
    void otherFilesAreRefusedWithTheirLine() {
        assertRefused("\n<!DOCTYPE broker [<!ENTITY name 'x'>]><broker brokerName='&name;'/>", "2: a DOCTYPE");
        assertRefused("<configuration><core/></configuration>", "1: it has no <broker>");
        assertRefused("<broker>\n<plugins>\n</broker>", "3: ");
        assertRefused("<broker>" + "<a>".repeat(1000), "1: ");
    }

    private static void assertRefused(String xml, String start) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Conversion.of(xml.getBytes(UTF_8), Map.of(), ConversionTest::read))
                .withMessageStartingWith(start);
    }

    private Rules rulesAt(String address) {
        return new Policies(configuration.policies()).at(Address.parse(address));
    }

    private void convert(String inBroker) {
        byte[] xml = ("<beans><broker>" + inBroker + "</broker></beans>").getBytes(UTF_8);
        Conversion conversion = Conversion.of(xml, Map.of("port", "7000"), ConversionTest::read);
        toml = String.join("\n", conversion.lines());
        configuration = read(toml);
        notes = conversion.notes().stream()
                .map(note -> note.line() + " " + note.subject() + ": " + note.text())
                .toList();
    }

    private static Configuration read(String text) {
        return Configuration.parse(text, Map.of());
    }
}
