package io.dragoman.openwire;

import static java.util.Objects.requireNonNull;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.advanced.Watcher;
import java.util.List;
import java.util.Map;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.DestinationInfo;
import org.apache.activemq.command.MessageAck;
import org.apache.activemq.command.MessageId;
import org.apache.activemq.command.ProducerId;

/**
 * Serves a consumer of the advisories that announce destinations: first those that exist, then each change.
 *
 * <p>They are written at once, whatever the prefetch. A client refuses to send to a temporary destination that it has not
 * heard of, so an advisory that waited could be overtaken by the request that names its destination.
 */
final class AdvisoryOutlet implements Outlet, Watcher {
    private static final String QUEUES = "ActiveMQ.Advisory.Queue";
    private static final String TOPICS = "ActiveMQ.Advisory.Topic";
    private static final String TEMPORARY_QUEUES = "ActiveMQ.Advisory.TempQueue";
    private static final String TEMPORARY_TOPICS = "ActiveMQ.Advisory.TempTopic";
    private static final Map<String, AddressPattern> SUBJECTS = Map.of(
            QUEUES, AddressPattern.parse("queue://>"),
            TOPICS, AddressPattern.parse("topic://>"),
            TEMPORARY_QUEUES, AddressPattern.parse("queue://" + Address.TEMPORARY + ".>"),
            TEMPORARY_TOPICS, AddressPattern.parse("topic://" + Address.TEMPORARY + ".>"));

    private final Client client;
    private final ConsumerInfo info;
    private final List<ActiveMQDestination> topics;
    private final ProducerId announcer = new ProducerId();
    private long announced;
    private boolean closed;

    AdvisoryOutlet(Client client, ConsumerInfo info, List<ActiveMQDestination> topics) {
        this.client = client;
        this.info = info;
        this.topics = topics;
        announcer.setConnectionId("ID:dragoman-advisory");
        announcer.setValue(client.nextDispatchNumber());
    }

    static boolean serves(ActiveMQDestination destination) {
        return destination instanceof ActiveMQTopic && SUBJECTS.containsKey(destination.getPhysicalName());
    }

    @Override
    public void open(Completion completion) {
        Completion all = new Tally(topics.size(), refusal -> {
            if (refusal != null) {
                close(0);
            }
            completion.done(refusal);
        });
        for (ActiveMQDestination topic : topics) {
            client.session().destinations().watch(requireNonNull(SUBJECTS.get(topic.getPhysicalName())), this, all);
        }
    }

    @Override
    public void created(Address address) {
        announce(address, DestinationInfo.ADD_OPERATION_TYPE);
    }

    @Override
    public void deleted(Address address) {
        announce(address, DestinationInfo.REMOVE_OPERATION_TYPE);
    }

    @Override
    public void acknowledge(MessageAck ack) {}

    @Override
    public void pull(long timeoutMillis) {
        if (timeoutMillis != 0) {
            client.out().dispatch(info, null);
        }
    }

    @Override
    public void setPrefetch(int messages) {}

    @Override
    public void close(long lastConsumed) {
        closed = true;
        client.session().destinations().unwatch(this);
    }

    private void announce(Address address, byte operation) {
        ActiveMQDestination subject = Destinations.spell(address);
        if (closed || !JavaText.fitsField(subject.getPhysicalName())) {
            return;
        }
        ActiveMQMessage advisory = new ActiveMQMessage();
        advisory.setType("Advisory");
        advisory.setDestination(new ActiveMQTopic(topicFor(address)));
        advisory.setProducerId(announcer);
        advisory.setMessageId(new MessageId(announcer, ++announced));
        advisory.setDataStructure(new DestinationInfo(null, operation, subject));
        client.out().dispatch(info, advisory);
    }

    private static String topicFor(Address address) {
        if (address.isTemporary()) {
            return address.isQueue() ? TEMPORARY_QUEUES : TEMPORARY_TOPICS;
        }
        return address.isQueue() ? QUEUES : TOPICS;
    }
}
