package io.dragoman.amqp;

/**
 * The credit of one link on which the client sends.
 *
 * <p>AMQP counts credit in messages, but what a full queue holds back costs bytes, and past an allowance the broker
 * stops reading the connection, acknowledgements and all. So the credit follows the size of the link's recent messages.
 * It starts small and is never lowered, because some clients take a limit that they have already passed for endless.
 */
final class SenderCredit {
    /** How many smaller messages it takes to forget most of a large one. */
    private static final int MEMORY = 16;

    private int deliveryCount;
    private int credit = Limits.FIRST_SENDER_CREDIT;
    private int window = Limits.FIRST_SENDER_CREDIT;
    private int unanswered;
    private int recentBytes = 1;

    SenderCredit(int initialDeliveryCount) {
        deliveryCount = initialDeliveryCount;
    }

    int deliveryCount() {
        return deliveryCount;
    }

    int left() {
        return credit;
    }

    /**
     * Counts a delivery that begins, unless no credit could have allowed it. A client that sends without waiting for
     * its credit is let off below that.
     */
    boolean use() {
        if (unanswered == Limits.SENDER_CREDIT) {
            return false;
        }
        credit = Math.max(0, credit - 1);
        deliveryCount++;
        unanswered++;
        return true;
    }

    void arrived(int messageBytes) {
        recentBytes = Math.max(messageBytes, recentBytes - recentBytes / MEMORY);
        window = Math.max(1, Math.min(Limits.SENDER_CREDIT_BYTES / recentBytes, Limits.SENDER_CREDIT));
    }

    void answered() {
        unanswered--;
    }

    /** Fills the window if half of it is free, and says whether it did. The client must then be told. */
    boolean topUp() {
        if (credit + unanswered > window / 2) {
            return false;
        }
        credit = window - unanswered;
        return true;
    }
}
