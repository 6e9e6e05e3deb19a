package io.dragoman.amqp;

/** What a connection expects next. It only moves down this list, but for its visits to {@link #WAITING}. */
enum Phase {
    /** The header of the SASL layer, or of AMQP itself. */
    FIRST_HEADER,
    /** A SASL frame. */
    SASL,
    /** The header of AMQP itself, after SASL. */
    SECOND_HEADER,
    /** The open frame. */
    OPENING,
    /** The host's answer to a login or to opening the session. Input stays unread. */
    WAITING,
    /** Any frame. */
    OPEN,
    /** The broker's word that all the client asked for before its close is on disk. */
    CLOSING,
    /** Nothing. */
    CLOSED
}
