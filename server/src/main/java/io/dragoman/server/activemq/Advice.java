package io.dragoman.server.activemq;

import java.util.Map;

/** What to say of the usual elements and attributes that have no counterpart. */
final class Advice {
    private static final String HEAP = "the memory budget follows the heap, so set -Xmx in JAVA_OPTS";
    private static final String DATA = "name the folder with run --data. Stored messages are not imported";
    private static final String CURSOR = "a backlog moves to disk by itself";
    private static final String PREFETCH = "each client sets its own prefetch";
    private static final String JMX = "the beans are always there, and the JVM's own options open a JMX port";
    private static final String JOURNAL = "the journal is used in its place";
    private static final String LOCK = "the store has its own lock, and a second broker stands by";

    private static final Map<String, String> BY_NAME = Map.ofEntries(
            Map.entry("memoryUsage", HEAP),
            Map.entry("tempUsage", "a policy's spool_limit bounds each subscription's spool"),
            Map.entry("memoryLimit", CURSOR + ". To bound a queue, set a policy's max_size"),
            Map.entry("producerFlowControl", "producers wait only for a full store, or at a policy's max_size"),
            Map.entry("sendFailIfNoSpace", "a policy's when_full = \"reject\" does that for a full queue"),
            Map.entry("pendingQueuePolicy", CURSOR),
            Map.entry("pendingSubscriberPolicy", CURSOR),
            Map.entry("pendingDurableSubscriberPolicy", CURSOR),
            Map.entry("queuePrefetch", PREFETCH),
            Map.entry("topicPrefetch", PREFETCH),
            Map.entry("durableTopicPrefetch", PREFETCH),
            Map.entry("prioritizedMessages", "a queue always delivers by priority"),
            Map.entry("advisoryForSlowConsumers", "topic://$events.slow-consumer is always on"),
            Map.entry("advisorySupport", "advisories about destinations, and topic://$events.>, are always on"),
            Map.entry("schedulerSupport", "a delay always works, and repeats and cron never do"),
            Map.entry("dataDirectory", DATA),
            Map.entry("directory", DATA),
            Map.entry("checksumJournalFiles", "every record has a checksum"),
            Map.entry("locker", LOCK),
            Map.entry("lockKeepAlivePeriod", LOCK),
            Map.entry("brokerName", "a broker has no name"),
            Map.entry("useJmx", JMX),
            Map.entry("managementContext", JMX),
            Map.entry("destinations", "a destination appears on first use"),
            Map.entry("persistenceFactory", JOURNAL),
            Map.entry("levelDB", JOURNAL),
            Map.entry("replicatedLevelDB", JOURNAL),
            Map.entry("mirroredQueue", "add a [[route]] from each queue to its topic"),
            Map.entry("networkConnectors", "there are no networks of brokers"),
            Map.entry("tempDestinationAuthorizationEntry", "anyone may send to one, and only its owner may receive"),
            Map.entry("shutdownHooks", "there is no Spring context"),
            Map.entry("import", "other files are not read. The console is on the admin port"),
            Map.entry("bean", "there is no Spring context"));

    private Advice() {}

    /** With its colon. */
    static String on(String name) {
        return ": " + BY_NAME.getOrDefault(name, "it has no counterpart");
    }
}
