package io.dragoman.xmpp;

import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the stanzas that come from a client, and passes its messages to the broker. A stanza counts as handled only
 * once its message and all earlier ones are stored or refused, so an acknowledgement (XEP-0198) or a closing tag from
 * the broker never promises too much. The closing tag also waits for the answers that the client is owed.
 *
 * <p>Confined to the connection's thread.
 */
final class Intake {
    private static final int MAX_WAITING_REQUESTS = 1024;

    private final XmlStream stream;
    private final Session session;

    // Oldest first. Each leaves as it completes: any number may overtake one that a full queue holds back.
    private final Set<Send> sends = new LinkedHashSet<>(2);

    // For each unanswered request for an acknowledgement, the stanzas before it.
    private final Deque<Long> requests = new ArrayDeque<>(0);

    private @Nullable Runnable whenIdle;
    private long received;
    private long receivedBeforeCounting;
    private int owedAnswers;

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

    /** Notes a query that the broker must answer. Run the result once it has. */
    Runnable oweAnswer() {
        owedAnswers++;
        return () -> {
            owedAnswers--;
            advance();
        };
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
        while (!requests.isEmpty() && requests.element() <= handled()) {
            requests.remove();
            acknowledge();
        }
        Runnable task = whenIdle;
        if (task != null && sends.isEmpty() && owedAnswers == 0) {
            whenIdle = null;
            task.run();
        }
    }

    private long handled() {
        return sends.isEmpty() ? received : sends.iterator().next().stanzaNumber - 1;
    }

    private void acknowledge() {
        int count = (int) Math.max(0, handled() - receivedBeforeCounting);
        stream.write(new Element("a", Namespaces.MANAGEMENT).set("h", Integer.toUnsignedString(count)));
    }

    private final class Send implements Completion {
        final long stanzaNumber;
        final Completion completion;

        Send(long stanzaNumber, Completion completion) {
            this.stanzaNumber = stanzaNumber;
            this.completion = completion;
        }

        @Override
        public void done(@Nullable Refusal refusal) {
            completion.done(refusal);
            sends.remove(this);
            advance();
        }
    }
}
