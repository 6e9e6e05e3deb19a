package io.dragoman.cluster.relay;

import io.dragoman.api.access.Identity;
import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.dragoman.api.session.SubscriptionName;
import io.dragoman.api.session.advanced.Serial;
import io.dragoman.api.session.advanced.Subscription;
import io.dragoman.kernel.bridge.BridgeRequest;
import io.dragoman.kernel.link.WholeSession;
import io.dragoman.kernel.link.Wire;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a client's node can ask of one partition, as data. It is carried out at the leader, on an ordinary session.
 * Consumers, watchers and deliveries are named by numbers.
 */
public sealed interface Command {
    /** If it is one that is answered, the reply is called once. */
    void run(Agent agent, Agent.Reply reply);

    /** Starts the leg. The rest is what its {@link Wire} and listener would say. */
    record Open(
            int partition,
            SessionOptions options,
            long follows,
            Identity identity,
            String peer,
            String protocol,
            @Nullable String dialect)
            implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.open();
        }
    }

    /** Deliveries after the last that was seen were never shown to the client. */
    record Close(long seen) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.close(seen);
        }
    }

    /** The same, but it is not known which of the earlier ones were. */
    record Abandon(long seen) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.abandon(seen);
        }
    }

    /** The client's socket has taken all up to this one. */
    record Drained(long seen) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.drained(seen);
        }
    }

    record Send(Message message) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().send(message, reply);
        }
    }

    record SendInSeries(Message message, Serial serial) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().exactlyOnce().send(message, serial, reply);
        }
    }

    record ForgetProducer(String producer) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().exactlyOnce().forgetProducer(producer);
        }
    }

    record SendOnce(int key, Message message) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().exactlyOnce().sendOnce(key, message, reply);
        }
    }

    record Forget(int key) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().exactlyOnce().forget(key, reply);
        }
    }

    record Sync() implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().sync(reply);
        }
    }

    record Declare(Address address) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().destinations().declare(address, reply);
        }
    }

    record Create(Address address) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().destinations().create(address, reply);
        }
    }

    record Delete(Address address) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().destinations().delete(address, reply);
        }
    }

    record ListDestinations(
            AddressPattern pattern, @Nullable String after, int limit) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session()
                    .destinations()
                    .list(pattern, after, limit, found -> reply.found(new Findings(found, List.of(), List.of())));
        }
    }

    record Watch(long watcher, AddressPattern pattern) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().destinations().watch(pattern, agent.watcher(watcher), reply);
        }
    }

    record Unwatch(long watcher) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.unwatch(watcher);
        }
    }

    record Consume(long consumer, ConsumerOptions options) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.consume(consumer, options, reply);
        }
    }

    record Allow(long consumer, long totalDeliveries) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.consumer(consumer).allow(totalDeliveries);
        }
    }

    record Drain(long consumer) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.consumer(consumer).drain(reply);
        }
    }

    record CloseConsumer(long consumer, Settlement unsettled, long seen) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.closeConsumer(consumer, unsettled, seen, reply);
        }
    }

    record FindDurable(SubscriptionName name) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session()
                    .durables()
                    .findDurable(
                            name,
                            found -> reply.found(
                                    new Findings(List.of(), found == null ? List.of() : List.of(found), List.of())));
        }
    }

    record ListDurable(String clientId) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session()
                    .durables()
                    .listDurable(clientId, found -> reply.found(new Findings(List.of(), found, List.of())));
        }
    }

    record DeleteDurable(SubscriptionName name) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().durables().deleteDurable(name, reply);
        }
    }

    record Subscribe(Subscription subscription, Subscription.Replay replay) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().lasting().subscribe(subscription, replay, reply);
        }
    }

    record Unsubscribe(AddressPattern pattern, @Nullable String group) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().lasting().unsubscribe(pattern, group, reply);
        }
    }

    record CancelParting() implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().lasting().cancelPartingMessage();
        }
    }

    record ChangeExpiry(Duration expiry) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().lasting().changeExpiry(expiry);
        }
    }

    record NotePieces(List<Integer> partitions) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.piece().notePieces(partitions, reply);
        }
    }

    record Settle(long delivery, Settlement settlement) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.settle(delivery, settlement);
        }
    }

    record MarkReceived(long delivery) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.markReceived(delivery, reply);
        }
    }

    record OpenBranch(Bytes id) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).open(reply);
        }
    }

    record ReopenBranch(Bytes id, long request) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).open(request, reply);
        }
    }

    record BranchSend(Bytes id, Message message) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).send(message, reply);
        }
    }

    record BranchSettle(Bytes id, long delivery, Settlement settlement, boolean returns) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.settle(agent.branch(id), delivery, settlement, returns);
        }
    }

    record Abort(Bytes id, String cause) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).abort(cause);
        }
    }

    record Prepare(Bytes id) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).prepare(reply);
        }
    }

    record Decide(Bytes id) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.piece().decide(id, reply);
        }
    }

    record Commit(Bytes id) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).commit(reply);
        }
    }

    record Rollback(Bytes id) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.branch(id).rollback(reply);
        }
    }

    record OfBridge(BridgeRequest request) implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            ((WholeSession) agent.session()).ask(request, reply);
        }
    }

    record ListPrepared() implements Command {
        @Override
        public void run(Agent agent, Agent.Reply reply) {
            agent.session().distributed().listPrepared(found -> reply.found(new Findings(List.of(), List.of(), found)));
        }
    }
}
