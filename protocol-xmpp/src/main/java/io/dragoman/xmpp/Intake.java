package io.dragoman.xmpp;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the stanzas that come from a client, and passes its messages to the broker. A stanza counts as handled only
 * once its message and all earlier ones are stored or refused, so an acknowledgement (XEP-0198) or a closing tag from
 * the broker never promises too much. Confined to the connection's thread.
 */
final class Intake {
    private static final int MAX_WAITING_REQUESTS = 1024;

    private final XmlStream stream;
    private final Session session;

    // Sends complete in any order, and leave from the front.
    private final Deque<Send> sends = new ArrayDeque<>(0);

    // For each unanswered request for an acknowledgement, the stanzas before it.
    private final Deque<Long> requests = new ArrayDeque<>(0);

    private @Nullable Runnable whenIdle;
    private long received;
    private long receivedBeforeCounting;

    Intake(XmlStream stream, Session session) {
        this.stream = stream;
        this.session = session;
    }

    void startCounting() {
        receivedBeforeCounting = received;
    }

    void countStanza() {
        received++;
    }

    /** Sends the messages of the latest stanza, all or none. */
    void send(List<Message> messages, Completion completion) {
        Send send = new Send(received, completion);
        sends.add(send);
        if (messages.size() == 1) {
            session.send(messages.get(0), send);
            return;
        }
        Transaction batch = session.begin();
        messages.forEach(message -> batch.send(message, Completion.IGNORED));
        batch.commit(send);
    }

    void acknowledgementRequested() {
        if (requests.size() == MAX_WAITING_REQUESTS) {
            acknowledge();
        } else {
            requests.add(received);
            advance();
        }
    }

    void whenIdle(Runnable task) {
        whenIdle = task;
        advance();
    }

    private void advance() {
        while (!sends.isEmpty() && sends.element().complete) {
            sends.remove();
        }
        while (!requests.isEmpty() && requests.element() <= handled()) {
            requests.remove();
            acknowledge();
        }
        Runnable task = whenIdle;
        if (task != null && sends.isEmpty()) {
            whenIdle = null;
            task.run();
        }
    }

    private long handled() {
        return sends.isEmpty() ? received : sends.element().stanzaNumber - 1;
    }

    private void acknowledge() {
        int count = (int) Math.max(0, handled() - receivedBeforeCounting);
        stream.write(new Element("a", Namespaces.MANAGEMENT).set("h", Integer.toUnsignedString(count)));
    }

    private final class Send implements Completion {
        final long stanzaNumber;
        final Completion completion;
        boolean complete;

        Send(long stanzaNumber, Completion completion) {
            this.stanzaNumber = stanzaNumber;
            this.completion = completion;
        }

        @Override
        public void done(@Nullable Refusal refusal) {
            complete = true;
            completion.done(refusal);
            advance();
        }
    }
}
