package io.dragoman.openwire;

import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Consumer;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Settlement;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.activemq.command.ActiveMQMessage;
import org.apache.activemq.command.ConsumerInfo;
import org.apache.activemq.command.MessageAck;
import org.jspecify.annotations.Nullable;

/**
 * Serves a queue browser. It shows one prefetch of messages at a time, and says that the browse is over once the queue
 * has not filled a round.
 */
final class BrowserOutlet implements Outlet, Receiver {
    private final Client client;
    private final ConsumerInfo info;
    private final ConsumerOptions options;

    /** The dispatch numbers of the messages that the application has not read yet. */
    private final Deque<Long> unread = new ArrayDeque<>();

    private @Nullable Consumer consumer;
    private int prefetch;
    private long delivered;
    private boolean showing;

    BrowserOutlet(Client client, ConsumerInfo info, ConsumerOptions options) {
        this.client = client;
        this.info = info;
        this.options = options;
        this.prefetch = Math.max(info.getPrefetchSize(), 1);
    }

    @Override
    public void open(Completion completion) {
        consumer = client.session().consume(options, this, refusal -> {
            completion.done(refusal);
            if (refusal == null) {
                showMore();
            }
        });
    }

    @Override
    public void deliver(Delivery delivery) {
        delivered++;
        try {
            ActiveMQMessage message = client.encoder().encode(delivery);
            long number = client.nextDispatchNumber();
            message.getMessageId().setBrokerSequenceId(number);
            unread.add(number);
            client.out().dispatch(info, message);
        } catch (Fault uncarriable) {
            // It stays in the queue for a consumer that can take it.
        }
        delivery.settle(Settlement.ACCEPT);
    }

    @Override
    public void ended(Refusal why) {
        finish();
    }

    @Override
    public void acknowledge(MessageAck ack) {
        long last = ack.getLastMessageId() == null ? 0 : ack.getLastMessageId().getBrokerSequenceId();
        while (!unread.isEmpty() && unread.element() <= last) {
            unread.remove();
        }
        showMore();
    }

    /** With no prefetch it is still sent one message ahead, which answers the pull. */
    @Override
    public void pull(long timeoutMillis) {}

    @Override
    public void setPrefetch(int messages) {
        prefetch = Math.max(messages, 1);
        showMore();
    }

    @Override
    public void close(long lastConsumed) {
        if (consumer != null) {
            consumer.close(Settlement.RELEASE, Completion.IGNORED);
            consumer = null;
        }
    }

    private void showMore() {
        if (consumer == null || showing || unread.size() > prefetch / 2) {
            return;
        }
        long allowed = delivered - unread.size() + prefetch;
        showing = true;
        consumer.allow(allowed);
        consumer.drain(refusal -> {
            showing = false;
            if (delivered < allowed) {
                finish();
            } else {
                showMore();
            }
        });
    }

    private void finish() {
        if (consumer != null) {
            close(0);
            client.out().dispatch(info, null);
        }
    }
}
