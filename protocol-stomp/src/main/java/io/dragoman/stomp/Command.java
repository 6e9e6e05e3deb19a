package io.dragoman.stomp;

/** What a client's frame asks for. */
enum Command {
    SEND,
    ACK,
    NACK,
    SUBSCRIBE,
    UNSUBSCRIBE,
    BEGIN,
    COMMIT,
    ABORT,
    CONNECT,
    STOMP,
    DISCONNECT;

    static final Vocabulary<Command> ALL = new Vocabulary<>(values(), Command::name);

    boolean connects() {
        return this == CONNECT || this == STOMP;
    }
}
