package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import org.apache.qpid.proton.amqp.messaging.Target;
import org.apache.qpid.proton.amqp.messaging.TerminusExpiryPolicy;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.Attach;
import org.jspecify.annotations.Nullable;

/** A link on which the client sends messages: to one address, to a new temporary one, or each to its own. */
final class ProducerLink extends IncomingLink {
    /** Null for the anonymous relay. */
    private @Nullable Address address;

    ProducerLink(AmqpSession session, int handle, Attach request) {
        super(session, handle, request);
    }

    @Override
    void openTarget(Attach request, Attach answer) {
        if (!(request.getTarget() instanceof Target wanted)) {
            throw Fault.invalidField("a sender needs a target");
        }
        Target target = new Target();
        String name = wanted.getAddress();
        if (wanted.getDynamic()) {
            address = createTemporary(Addresses.kindOf(wanted));
            name = address.toString();
            target.setDynamic(true);
            target.setExpiryPolicy(TerminusExpiryPolicy.LINK_DETACH);
        } else if (name != null && !name.isEmpty()) {
            address = Addresses.parse(name, Addresses.kindOf(wanted));
        }
        target.setAddress(name);
        answer.setTarget(target);
        answer.setOfferedCapabilities(Symbols.DELAYED_DELIVERY);
        if (address == null) {
            broker.sync(this::answer);
        } else {
            target.setCapabilities(Addresses.capability(address.kind(), address.isTemporary()));
            broker.destinations().declare(address, this::answer);
        }
    }

    /** A link that is not answered yet was attached after the deletion. */
    @Override
    void deleted(Address destination) {
        if (isAnswered() && destination.equals(address)) {
            fail(new Fault(AmqpError.RESOURCE_DELETED, destination + " was deleted"));
        }
    }

    @Override
    void onMessage(Bytes payload, Arrival arrival) {
        AmqpConnection connection = session.connection();
        Connection host = connection.host();
        Message message = MessageDecoder.decode(payload, address, host.now(), host.limits(), host.input()::mayExpand);
        Bytes transactionId = arrival.transactionId();
        if (transactionId == null) {
            broker.send(message, arrival);
        } else {
            connection.transactions().find(transactionId).work().send(message, arrival);
        }
    }
}
