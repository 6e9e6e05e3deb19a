package io.dragoman.amqp;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.Refusal;
import io.dragoman.testing.host.FakeDelivery;
import io.dragoman.testing.host.FakeHost;

/** The plugin on a fake host. */
final class Dialogue extends FakeHost {
    static final int MAX_MESSAGE_BYTES = 100_000;

    Refusal loginRefusal;
    String credentials;

    Dialogue() {
        super(new AmqpProtocol(), MAX_MESSAGE_BYTES);
    }

    FakeDelivery deliver(String text) {
        return deliverToConsumer(
                Message.to(Address.queue("q")).body(Body.text(text)).build());
    }

    @Override
    protected void askLogin(String name, Bytes password, Completion answer) {
        credentials = name == null ? "anonymous" : name + "/" + password.text();
        super.askLogin(name, password, refusal -> answer.done(loginRefusal));
    }
}
