package io.dragoman.xmpp;

/** What one client may ask of the plugin. docs/xmpp.md lists these. */
final class Limits {
    /** The default for {@code max_stanza_size}. While it is parsed, a stanza takes several times its size. */
    static final int STANZA_BYTES = 16 << 20;

    /** The largest element before a resource is bound. */
    static final int HANDSHAKE_ELEMENT_BYTES = 64 << 10;

    /** What escapes may add to another protocol's text. One that needs more travels as Base64. */
    static final int ESCAPE_BYTES = 16 << 20;

    static final int ATTRIBUTES_PER_ELEMENT = 256;

    /** Elements and attributes in one stanza, each of which is an object. */
    static final int NODES = 100_000;

    /** Different names in one stanza. The parser's tables get slow with many. */
    static final int NAMES = 4096;

    /** A namespace that is declared once may have to be written again for each element. */
    static final int NAMESPACE_CHARACTERS = 256;

    static final int ID_CHARACTERS = 1024;
    static final int LOGIN_ATTEMPTS = 3;

    /** The largest stanza that is kept, or passed to many with no flow control: a presence or a chat state. */
    static final int NOTICE_BYTES = 32 << 10;

    /** What may wait for a client from other clients before they are refused. */
    static final int MAILBOX_BYTES = 4 << 20;

    /** What a client's own requests may add to a full socket. A small request can have a large answer. */
    static final int UNREAD_ANSWER_BYTES = 32 << 20;

    /** Requests from other clients that one client may leave unanswered, and its own for items that may wait. */
    static final int OPEN_QUERIES = 1024;

    /** Stanzas from other clients that are written and await a client's acknowledgement. */
    static final int UNACKNOWLEDGED_LETTERS = 1024;

    /** All that awaits a client's acknowledgement. Only one that never gives any gets this far. */
    static final int UNACKNOWLEDGED = 1 << 20;

    /** Each of a client's subscriptions, rooms and receivers of directed presence. */
    static final int INTERESTS = 1024;

    static final int OCCUPANTS = 1000;

    /** Beyond this, as when a fleet of devices shares a login, an account's resources are not told of each other. */
    static final int RESOURCES_SHARING_PRESENCE = 100;

    static final int TOPIC_PREFETCH = 1000;

    /** Small, because what one subscriber holds is kept from its competitors. */
    static final int QUEUE_PREFETCH = 100;

    /** What is collected to pick the newest from: a node's items, or a room's history if the client limits it. */
    static final int HISTORY_BYTES = 4 << 20;

    /** Nodes or rooms in one answer. */
    static final int PAGE = 1000;

    private Limits() {}
}
