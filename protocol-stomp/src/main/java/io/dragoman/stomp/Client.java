package io.dragoman.stomp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.Transaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the frames of a connected client into requests to its session. Confined to the connection's thread. */
final class Client {
    private final Session session;
    private final Receipts receipts;
    private final Destinations destinations;
    private final MessageReader messages;
    private final Transactions transactions;
    private final Acknowledgements acknowledgements;
    private final Subscribers subscribers;

    Client(Conversation conversation, Session session, @Nullable String clientId) {
        this.session = session;
        receipts = new Receipts(conversation);
        destinations = new Destinations(session, receipts.unasked());
        messages = new MessageReader(destinations, conversation.connection());
        transactions = new Transactions(session);
        acknowledgements = new Acknowledgements(conversation.version());
        subscribers = new Subscribers(conversation, session, clientId, destinations, acknowledgements, receipts);
    }

    Session session() {
        return session;
    }

    /** Borrows the frame and takes over the body. */
    void handle(Frame frame, Bytes body) {
        Command command = frame.command();
        String receipt = frame.text(Header.RECEIPT);
        if (command != Command.ACK && command != Command.NACK) {
            grantCredit();
        }
        switch (command) {
            case SEND -> send(frame, body, receipt);
            case ACK -> settle(frame, Settlement.ACCEPT, receipt);
            case NACK -> settle(frame, Settlement.FAIL, receipt);
            case SUBSCRIBE -> subscribers.subscribe(frame, receipt);
            case UNSUBSCRIBE -> subscribers.unsubscribe(frame, receipt);
            case BEGIN -> {
                transactions.begin(frame);
                confirm(receipt);
            }
            case COMMIT -> {
                OpenTransaction transaction = transactions.end(frame);
                acknowledgements.commit(transaction);
                transaction.work().commit(receipts.forCommit(receipt));
            }
            case ABORT -> {
                OpenTransaction transaction = transactions.end(frame);
                acknowledgements.abort(transaction);
                transaction.work().rollback(receipts.forRequest(receipt));
            }
            case CONNECT, STOMP, DISCONNECT -> throw new IllegalArgumentException(command + " is the conversation's");
        }
    }

    /** Tells the broker of the room that acknowledgements have made, once for a whole run of them. */
    void grantCredit() {
        acknowledgements.grantCredit();
    }

    /** Closes the consumers. Once all that the client asked for is stored, it confirms that and runs the action. */
    void leave(@Nullable String receipt, Runnable afterwards) {
        subscribers.closeAll();
        session.sync(receipts.forGoodbye(receipt, afterwards));
    }

    private void send(Frame frame, Bytes body, @Nullable String receipt) {
        OpenTransaction transaction = transactions.namedBy(frame);
        List<Address> targets = destinations.targets(frame);
        Message message = messages.read(frame, targets.get(0), body);
        if (transaction != null) {
            sendToEach(targets, message, transaction.work(), receipts.forSend(receipt));
        } else if (targets.size() == 1) {
            session.send(message, receipts.forSend(receipt));
        } else {
            Transaction allOrNone = session.begin();
            sendToEach(targets, message, allOrNone, Completion.IGNORED);
            allOrNone.commit(receipts.forCommit(receipt));
        }
    }

    /** Only the last send is listened to: the refusal of any other makes the commit fail. */
    private static void sendToEach(List<Address> targets, Message message, Transaction work, Completion completion) {
        for (int i = 0; i < targets.size(); i++) {
            Message copy = i == 0
                    ? message
                    : message.toBuilder().address(targets.get(i)).build();
            work.send(copy, i == targets.size() - 1 ? completion : Completion.IGNORED);
        }
    }

    private void settle(Frame frame, Settlement verdict, @Nullable String receipt) {
        boolean known = acknowledgements.settle(frame, verdict, transactions.namedBy(frame));
        // An ACK that was not needed has had its wish. A NACK has not, and its sender must learn that.
        if (!known && !(frame.command() == Command.ACK && subscribers.mayHaveAcknowledgedAlready(frame))) {
            throw acknowledgements.unknown(frame);
        }
        confirm(receipt);
    }

    private void confirm(@Nullable String receipt) {
        if (receipt != null) {
            grantCredit();
            session.sync(receipts.forRequest(receipt));
        }
    }
}
