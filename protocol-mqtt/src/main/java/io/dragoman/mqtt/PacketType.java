package io.dragoman.mqtt;

/** The kinds of packet, in the order of their numbers on the wire. */
enum PacketType {
    RESERVED,
    CONNECT,
    CONNACK,
    PUBLISH,
    PUBACK,
    PUBREC,
    PUBREL,
    PUBCOMP,
    SUBSCRIBE,
    SUBACK,
    UNSUBSCRIBE,
    UNSUBACK,
    PINGREQ,
    PINGRESP,
    DISCONNECT,
    AUTH;

    // The flags in the first byte of a PUBLISH.
    static final int RETAIN_FLAG = 0x01;
    static final int QOS_SHIFT = 1;
    static final int DUP_FLAG = 0x08;

    private static final PacketType[] BY_NUMBER = values();

    static PacketType of(int firstByte) {
        return BY_NUMBER[firstByte >> 4];
    }

    static int qos(int firstByte) {
        return firstByte >> QOS_SHIFT & 3;
    }

    /** The type's number with the flags that the specification fixes for it. */
    @SuppressWarnings("EnumOrdinal")
    int firstByte() {
        return ordinal() << 4 | (this == PUBREL || this == SUBSCRIBE || this == UNSUBSCRIBE ? 2 : 0);
    }

    boolean sentByClients() {
        return this != RESERVED && this != CONNACK && this != SUBACK && this != UNSUBACK && this != PINGRESP;
    }
}
