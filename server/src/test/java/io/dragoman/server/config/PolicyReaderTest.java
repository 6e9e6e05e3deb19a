package io.dragoman.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dragoman.api.message.Address;
import io.dragoman.kernel.policy.Policies;
import io.dragoman.kernel.policy.Policy;
import io.dragoman.kernel.policy.Rules;
import io.dragoman.kernel.policy.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables a pattern starts a policy, and a semicolon and a space stand for a line break. */
class PolicyReaderTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            topic://a; pending_limit = 1_000                                    | pending_limit            | 1000
            topic://a; pending_limit = -1                                       | pending_limit            | -1
            topic://a; pending_limit_multiplier = 2                             | pending_limit_multiplier | 2.0
            topic://a; spool_limit = "1 gb"                                     | spool_limit              | 1073741824
            topic://a; eviction = "lowest-priority"                             | eviction                 | LOWEST_PRIORITY
            topic://a; eviction = "unique-property"; eviction_property = " S "  | eviction_property        | S
            topic://a; slow_consumer_timeout = "30s"                            | slow_consumer_timeout    | PT30S
            topic://a; recovery = 'last-image'                                  | recovery                 | LAST_IMAGE
            topic://a; recovery = "timed"; recovery_duration = "250ms"          | recovery_duration        | PT0.25S
            topic://a; recovery = "count"; recovery_count = 5                   | recovery_count           | 5
            topic://a; hold_until_subscribed = true                             | hold_until_subscribed    | true
            topic://a; subscription_expiry = "7d"                               | subscription_expiry      | PT168H
            topic://a; subscription_grace = "0s"                                | subscription_grace       | PT0S
            topic://a; priority = "high"                                        | priority                 | HIGH
            topic://a; events = "consumed"                                      | events                   | [CONSUMED]
            topic://a; events = []                                              | events                   | []
            topic://a; untyped_body = "detect"                                  | untyped_body             | DETECT
            queue://a; dispatch = "strict-order"                                | dispatch                 | STRICT_ORDER
            queue://a; exclusive = true                                         | exclusive                | true
            queue://a; ttl = "1h"                                               | ttl                      | PT1H
            queue://a; redelivery_delay = "1s"; redelivery_backoff = 1.5        | redelivery_backoff       | 1.5
            queue://a; dead_letter = "queue://dead.a"                           | dead_letter              | queue://dead.a
            queue://a; max_messages = -1                                        | max_messages             | -1
            queue://a; max_size = "64KB"; when_full = "Drop-Oldest"             | when_full                | DROP_OLDEST
            queue://a; dedup_window = 100                                       | dedup_window             | 100
            """)
    void aKeyIsReadAsPeopleTypeIt(String policies, String key, String value) throws IOException {
        Setting<?> setting = Setting.all().stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElseThrow();

        assertThat(read(policies).get(0).values().get(setting)).hasToString(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            queue://a; pending_limit = 1                                | 3: policy.pending_limit | only to topics
            queue://a; recovery = "last-image"                          | 3: policy.recovery | only to topics
            topic://a; max_messages = 1                                 | 3: policy.max_messages | only to queues
            topic://a; exclusive = true                                 | 3: policy.exclusive | only to queues
            topic://a; pending_limit = 1; pending_limit_multiplier = 2  | 4: policy.pending_limit_multiplier | instead
            topic://a; eviction = "unique-property"                     | 3: policy.eviction | needs eviction_property
            topic://a; eviction = "oldest"; eviction_property = "S"     | 4: policy.eviction_property | no effect
            topic://a; eviction_property = ""                           | 3: policy.eviction_property | empty
            topic://a; recovery = "timed"                               | 3: policy.recovery | needs recovery_duration
            topic://a; recovery = "count"                               | 3: policy.recovery | needs recovery_count
            topic://a; recovery = "last-image"; recovery_count = 2      | 4: policy.recovery_count | no effect
            queue://a; when_full = "reject"                             | 3: policy.when_full | max_messages or max_size
            queue://a; when_full = "reject"; queue://b; max_messages = 1 | 3: policy.when_full | no effect
            queue://a; when_full = "reject"; max_messages = -1          | 3: policy.when_full | no effect
            queue://a; redelivery_backoff = 2                           | 3: policy.redelivery_backoff | redelivery_delay
            queue://a; redelivery_backoff = 2; redelivery_delay = "0s"  | 3: policy.redelivery_backoff | no effect
            queue://a; max_redelivery_delay = "1s"                      | 3: policy.max_redelivery_delay | no effect
            topic://a; hold_until_subscribed = true; pending_limit = 0  | 3: policy.hold_until_subscribed | nothing
            topic://>; hold_until_subscribed = true; topic://a; pending_limit = 0 | 6: policy.pending_limit | nothing
            topic://a; pending_limit = -2                               | 3: policy.pending_limit | from -1
            topic://a; pending-limit = 1                                | 3: policy.pending-limit | pending_limit
            topic://a; pendingLimit = 1                                 | 3: policy.pendingLimit | pending_limit
            topic://a; eviction = "lowest_priority"                     | 3: policy.eviction | lowest-priority
            topic://a; events = ["expired"]                             | 3: policy.events | consumed
            queue://a; max_messages = 0                                 | 3: policy.max_messages | from 1
            queue://a; ttl = 60                                         | 3: policy.ttl | with its unit
            """)
    void aMistakeNamesItsLineAndKey(String policies, String place, String cause) {
        assertThatThrownBy(() -> read(policies))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("c.toml:" + place, cause);
    }

    @Test
    void theLongestDelayIsNotShorterThanTheFirst() {
        assertThatThrownBy(() -> read("queue://>; redelivery_delay = '1m'; redelivery_backoff = 2; "
                        + "queue://a; max_redelivery_delay = '1s'"))
                .hasMessageContainingAll("c.toml:7: policy.max_redelivery_delay", "shorter than redelivery_delay");
    }

    @Test
    void aCompanionMayBeInheritedOrComeFromANarrowerPolicy() throws IOException {
        Policies policies = new Policies(read("topic://>; eviction_property = 'S'; pending_limit = 5; "
                + "topic://a; eviction = 'unique-property'; pending_limit_multiplier = 2; "
                + "queue://>; when_full = 'reject'; queue://a; max_messages = 1"));

        Rules topic = policies.at(Address.topic("a"));
        assertThat(topic.get(Setting.EVICTION_PROPERTY)).isEqualTo("S");
        assertThat(topic.pendingLimit(10)).isEqualTo(20);
        assertThat(policies.at(Address.queue("a")).get(Setting.WHEN_FULL)).isEqualTo(Setting.WhenFull.REJECT);
    }

    private List<Policy> read(String policies) throws IOException {
        String toml = policies.replace("; ", "\n").replaceAll("(?m)^(\\w+://.*)", "[[policy]]\nmatch = \"$1\"");
        return Configuration.read(Files.writeString(folder.resolve("c.toml"), toml), Map.of(), Map.of())
                .policies();
    }
}
