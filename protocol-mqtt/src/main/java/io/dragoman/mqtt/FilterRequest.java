package io.dragoman.mqtt;

import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.advanced.Subscription;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SUBSCRIBE or UNSUBSCRIBE: a request to the session for each filter, and one answer when all have completed. It
 * runs on the connection's thread.
 */
final class FilterRequest {
    /** The packet identifier and an empty block of properties. */
    private static final int ANSWER_HEAD_BYTES = 3;

    private final Client client;
    private final Session session;
    private final PacketType answerType;
    private final int packetId;
    private final byte[] codes;
    private int unanswered;
    private @Nullable String firstReason;

    private FilterRequest(Client client, Session session, PacketType answerType, int packetId, int filters) {
        if (!client.takes((long) ANSWER_HEAD_BYTES + filters)) {
            throw new Violation(
                    ReasonCode.PACKET_TOO_LARGE,
                    "the " + answerType + " for " + filters + " filters would pass the client's maximum packet size");
        }
        this.client = client;
        this.session = session;
        this.answerType = answerType;
        this.packetId = packetId;
        this.codes = new byte[filters];
        this.unanswered = filters;
    }

    static void subscribe(Client client, Session session, MqttSubscribeMessage packet) {
        List<MqttTopicSubscription> asked = packet.payload().topicSubscriptions();
        for (MqttTopicSubscription each : asked) {
            if (each.option().isNoLocal() && TopicFilter.isShared(each.topicFilter())) {
                throw Violation.protocolError("a shared subscription asks for no-local");
            }
        }
        MqttProperties properties = packet.idAndPropertiesVariableHeader().properties();
        long identifier = Math.max(0, PropertyBlock.number(properties, MqttProperties.SUBSCRIPTION_IDENTIFIER));
        int packetId = packet.variableHeader().messageId();
        FilterRequest request = new FilterRequest(client, session, PacketType.SUBACK, packetId, asked.size());
        for (int i = 0; i < asked.size(); i++) {
            request.subscribe(i, asked.get(i), identifier);
        }
    }

    static void unsubscribe(Client client, Session session, MqttUnsubscribeMessage packet) {
        List<String> filters = packet.payload().topics();
        int packetId = packet.variableHeader().messageId();
        FilterRequest request = new FilterRequest(client, session, PacketType.UNSUBACK, packetId, filters.size());
        for (int i = 0; i < filters.size(); i++) {
            request.unsubscribe(i, filters.get(i));
        }
    }

    private void subscribe(int index, MqttTopicSubscription asked, long identifier) {
        TopicFilter filter = parse(index, asked.topicFilter());
        if (filter == null) {
            return;
        }
        MqttSubscriptionOption options = asked.option();
        int qos = options.qos().value();
        long tag = SubscriptionTag.of(identifier, options.isRetainAsPublished());
        Subscription subscription = Subscription.of(filter.pattern(), Qos.assurance(qos))
                .withGroup(filter.group())
                .withNoLocal(options.isNoLocal())
                .withTag(tag);
        session.lasting().subscribe(subscription, replay(options), refusal -> {
            if (refusal == null) {
                answered(index, qos, null);
            } else {
                answered(index, ReasonCode.ofRequest(refusal), refusal.description());
            }
        });
    }

    private void unsubscribe(int index, String text) {
        TopicFilter filter = parse(index, text);
        if (filter == null) {
            return;
        }
        session.lasting().unsubscribe(filter.pattern(), filter.group(), refusal -> {
            if (refusal == null) {
                answered(index, ReasonCode.SUCCESS, null);
            } else if (refusal.reason() == Refusal.Reason.NOT_FOUND) {
                answered(index, ReasonCode.NO_SUBSCRIPTION_EXISTED, null);
            } else {
                // UNSUBACK has no code for a quota.
                boolean overQuota = refusal.reason() == Refusal.Reason.LIMIT;
                int code = overQuota ? ReasonCode.UNSPECIFIED_ERROR : ReasonCode.ofRequest(refusal);
                answered(index, code, refusal.description());
            }
        });
    }

    /** Null if the filter is refused. That answer too goes through the session, to keep its place among the others. */
    private @Nullable TopicFilter parse(int index, String text) {
        try {
            return TopicFilter.parse(text);
        } catch (IllegalArgumentException unusable) {
            String reason = Violation.quoted(text) + ": " + unusable.getMessage();
            session.sync(ignored -> answered(index, ReasonCode.TOPIC_FILTER_INVALID, reason));
            return null;
        }
    }

    private void answered(int index, int code, @Nullable String reason) {
        codes[index] = (byte) code;
        if (firstReason == null) {
            firstReason = reason;
        }
        if (--unanswered == 0) {
            client.writeFilterResults(answerType, packetId, codes, firstReason);
        }
    }

    private static Subscription.Replay replay(MqttSubscriptionOption options) {
        return switch (options.retainHandling()) {
            case SEND_AT_SUBSCRIBE -> Subscription.Replay.ALWAYS;
            case SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS -> Subscription.Replay.IF_NEW;
            case DONT_SEND_AT_SUBSCRIBE -> Subscription.Replay.NEVER;
        };
    }
}
