package io.dragoman.testkit;

import io.dragoman.api.message.Message;

/** A message as a {@link ProtocolClient} got it, with the ways to answer it. Each {@code with} method returns a copy. */
public final class Arrival {
    /** Something that a client tells the broker. */
    @FunctionalInterface
    public interface Answer {
        /**
         * Sends it. It need not wait for the broker.
         *
         * @throws Exception if the connection is lost
         */
        void send() throws Exception;
    }

    private final Message message;
    private final Answer acknowledgement;
    private final Answer failure;
    private final boolean redelivered;

    private Arrival(Message message, Answer acknowledgement, Answer failure, boolean redelivered) {
        this.message = message;
        this.acknowledgement = acknowledgement;
        this.failure = failure;
        this.redelivered = redelivered;
    }

    /** One that needs no answer. */
    public static Arrival of(Message message) {
        Answer impossible = () -> {
            throw new UnsupportedOperationException("the client gave no way to fail a message: see Feature.FAILURE");
        };
        return new Arrival(message, () -> {}, impossible, false);
    }

    /** For {@link Feature#LATE_ACKNOWLEDGEMENT}: how this message is acknowledged. */
    public Arrival withAcknowledgement(Answer answer) {
        return new Arrival(message, answer, failure, redelivered);
    }

    /** For {@link Feature#FAILURE}: how this message is given back. */
    public Arrival withFailure(Answer answer) {
        return new Arrival(message, acknowledgement, answer, redelivered);
    }

    /** For {@link Feature#REDELIVERY_MARK}: whether it had that mark. */
    public Arrival withRedelivered(boolean marked) {
        return new Arrival(message, acknowledgement, failure, marked);
    }

    Message message() {
        return message;
    }

    String text() {
        return message.body().content().text();
    }

    boolean redelivered() {
        return redelivered;
    }

    void acknowledge() throws Exception {
        acknowledgement.send();
    }

    void fail() throws Exception {
        failure.send();
    }
}
