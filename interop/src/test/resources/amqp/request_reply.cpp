// Sends requests with three types of correlation id, answers them itself, and prints what the replies carry.

#include <proton/connection.hpp>
#include <proton/container.hpp>
#include <proton/message.hpp>
#include <proton/messaging_handler.hpp>
#include <proton/receiver_options.hpp>
#include <proton/source_options.hpp>
#include <proton/target_options.hpp>
#include <proton/sender_options.hpp>
#include <proton/delivery.hpp>
#include <proton/tracker.hpp>
#include <proton/types.hpp>

#include <iostream>
#include <string>
#include <utility>
#include <vector>

class RequestReply : public proton::messaging_handler {
  public:
    explicit RequestReply(std::string host) : host(std::move(host)) {}

  private:
    void on_container_start(proton::container& container) override {
        proton::connection connection = container.connect(host);
        requests = connection.open_sender("cpp.requests");
        relay = connection.open_sender("", proton::sender_options().target(proton::target_options().anonymous(true)));
        connection.open_receiver("queue://cpp.requests");
        replies = connection.open_receiver("", proton::receiver_options().source(proton::source_options().dynamic(true)));
    }

    void on_receiver_open(proton::receiver& receiver) override {
        if (receiver != replies) {
            return;
        }
        for (const proton::message_id& id : ids) {
            proton::message request("ping");
            request.durable(true);
            request.correlation_id(id);
            request.reply_to(replies.source().address());
            requests.send(request);
        }
    }

    void on_message(proton::delivery& delivery, proton::message& message) override {
        if (delivery.receiver() != replies) {
            proton::message reply("pong");
            reply.to(message.reply_to());
            reply.correlation_id(message.correlation_id());
            relay.send(reply);
            return;
        }
        proton::message_id id = message.correlation_id();
        std::cout << id.type() << (id == ids[answered] ? " same " : " changed ") << message.body() << std::endl;
        if (++answered == ids.size()) {
            delivery.connection().close();
        }
    }

    const std::string host;
    const std::vector<proton::message_id> ids{uint64_t{7}, proton::uuid::random(), proton::binary(std::string("\0\xff", 2))};
    std::size_t answered = 0;
    proton::sender requests;
    proton::sender relay;
    proton::receiver replies;
};

int main(int, char** arguments) {
    RequestReply handler(arguments[1]);
    proton::container(handler).run();
}
