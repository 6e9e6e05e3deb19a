package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.cluster.ClusterSettings;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterReaderTest {
    private static final String MEMBERS =
            "members = { a = '127.0.0.1:7001', b = '127.0.0.1:7002', c = 'c.invalid:7003' }\n";
    private static final String CLUSTER = "[cluster]\nnode = 'a'\n" + MEMBERS;

    @Test
    void theDefaultsAreEightPartitionsOnThreeNodesEach() {
        ClusterSettings settings = read(CLUSTER, Map.of());

        assertThat(List.of(settings.partitions(), settings.replicas(), settings.topicSegments()))
                .containsExactly(8, 3, 1);
        assertThat(settings.bind()).isEqualTo(new InetSocketAddress("127.0.0.1", 7001));
        assertThat(settings.rebalanceDelay()).isEqualTo(Duration.ofMinutes(1));
        assertThat(settings.profile().advertised()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            partition = 4                 | 4: cluster.partition: unknown key. Did you mean "partitions"?
            partitions = 0                | 4: cluster.partitions:
            partitions = 257              | 256
            replicas = 4                  | 4 replicas need as many members, and there are 3
            topic_segments = 0            | 4: cluster.topic_segments:
            rebalance_delay = 5           | 4: cluster.rebalance_delay:
            bind = '0.0.0.0:7001'         | can be reached from other machines
            bind = '127.0.0.1:1883'       | port 1883 is already used
            advertise = 'a.example'       | is not a host and port
            advertise = '0.0.0.0:1883'    | clients cannot connect to this
            advertise = '[::]:1883'       | clients cannot connect to this
            advertise = 'a.example:0'     | clients cannot connect to this
            advertise = 'a<b:1883'        | clients cannot connect to this
            [store];type = 'memory'       | 5: store.type: a cluster keeps its partitions in the data folder
            [store];sync = '1s'           | 5: store.sync: a cluster keeps
            [store];archive = 'old'       | 5: store.archive: a cluster keeps
            """)
    void aMistakeInAKeyIsNamed(String lines, String complaint) {
        assertRefused(CLUSTER + lines.replace(';', '\n'), complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            node = 'a'                                                       | cluster.members: this key is required
            members = { a = '127.0.0.1:1' }                                  | cluster.node: this key is required
            node = 'z';members = { a = '127.0.0.1:1' }                       | 2: cluster.node:
            node = 'a';members = ['127.0.0.1:1']                             | expected a table
            node = 'a';members = { a = '127.0.0.1:0' }                       | a port of its own
            node = 'a';members = { a = '127.0.0.1:1', b = '127.0.0.1:1' }    | a port of its own
            node = 'a';members = { a = '127.0.0.1:1', 'b c' = '127.0.0.1:2' } | a node's name has up to 63
            node = 'a';members = { a = '127.0.0.1:1' }                       | 3 replicas need as many members, and there are 1
            """)
    void aMistakeInTheMembersIsNamed(String lines, String complaint) {
        assertRefused("[cluster]\n" + lines.replace(';', '\n'), complaint);
    }

    @Test
    void digestsFollowWhatIsSaidAndNotHowItIsWritten() {
        Map<String, String> plain = digests("[[route]]\nfrom = 'topic://a'\nto = 'queue://b'", Map.of());
        String varied = "[[route]] # Orders\nto = \"queue://${TO}\"\nfrom = 'topic://a'";

        assertThat(digests(varied, Map.of("TO", "b"))).isEqualTo(plain);
        assertThat(digests(varied, Map.of("TO", "c")))
                .doesNotContainEntry("routes", plain.get("routes"))
                .containsEntry("policies", plain.get("policies"));
        assertThat(digests("[auth]\nallow_anonymous = true", Map.of()))
                .doesNotContainEntry("users", plain.get("users"));
    }

    private static Map<String, String> digests(String tables, Map<String, String> environment) {
        return read(CLUSTER + tables, environment).profile().digests();
    }

    private static void assertRefused(String toml, String complaint) {
        assertThatThrownBy(() -> read(toml, Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(complaint);
    }

    private static ClusterSettings read(String toml, Map<String, String> environment) {
        return new ConfigurationReader(Map.of())
                .read(TomlFile.parse(toml, environment))
                .cluster();
    }
}
