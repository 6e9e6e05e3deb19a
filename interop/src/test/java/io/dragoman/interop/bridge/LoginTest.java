package io.dragoman.interop.bridge;

import static io.dragoman.interop.bridge.Application.next;
import static io.dragoman.interop.bridge.Application.textOf;
import static io.dragoman.interop.bridge.Links.awaitStatus;
import static io.dragoman.interop.bridge.Links.bridge;
import static io.dragoman.interop.bridge.Links.forward;
import static io.dragoman.interop.bridge.Links.onDemand;
import static org.assertj.core.api.Assertions.assertThat;

import io.dragoman.interop.access.Users;
import io.dragoman.interop.support.Broker;
import jakarta.jms.JMSException;
import org.junit.jupiter.api.Test;

/** The far side's users and rules hold for a bridge as for any client. */
class LoginTest {
    @Test
    void aBridgeNeedsItsPasswordItsRoleAndItsRights() throws JMSException {
        String login = "user = '%s'\npassword = '%s'";
        String forwards = forward("out", "queue://%s.>", "queue://>");
        try (Broker far = Links.broker()
                        .config(Users.user("site", "bridge")
                                + Users.user("plain", "client")
                                + Users.rule("bridge", "queue://open")
                                + Users.rule("client", "queue://>"))
                        .start();
                Broker near = Links.broker()
                        .config(bridge("good", "amqp", far.port(), login.formatted("site", Users.PASSWORD))
                                + forwards.formatted("good")
                                + bridge("wrong", "amqp", far.port(), login.formatted("site", "not-this-one"))
                                + forwards.formatted("wrong")
                                + bridge("plain", "amqp", far.port(), login.formatted("plain", Users.PASSWORD))
                                + forwards.formatted("plain")
                                + bridge("nosy", "amqp", far.port(), login.formatted("site", Users.PASSWORD))
                                + forward("in", "queue://a", "queue://secret")
                                + bridge("curious", "amqp", far.port(), login.formatted("site", Users.PASSWORD))
                                + onDemand("topic://>"))
                        .start();
                Application here = new Application(near);
                Application there = new Application(far.port(), "plain")) {
            awaitStatus(near, "wrong", "error", "refused the login");
            awaitStatus(near, "plain", "error", "lacks the role \"bridge\"");
            awaitStatus(near, "nosy", "error", "may not receive from queue://secret");
            awaitStatus(near, "curious", "error", "may not send to topic://>");

            here.send("queue://good.secret", "denied");
            here.send("queue://good.open", "allowed");
            assertThat(textOf(next(there.consumer("queue://open")))).isEqualTo("allowed");
            assertThat(next(here.consumer("queue://DLQ")).getStringProperty("dragoman_reason"))
                    .contains("may not send to queue://secret");
            assertThat(near.log() + far.log() + near.admin("/api/v1/bridges"))
                    .doesNotContain(Users.PASSWORD, "not-this-one");
        }
    }
}
