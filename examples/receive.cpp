// Prints the messages of a queue or topic, one a line, and accepts each only after it has been printed.
//
//   g++ -std=c++17 examples/receive.cpp -o examples/receive -lqpid-proton-cpp
//   examples/receive [HOST:PORT [ADDRESS [COUNT]]]

#include <proton/connection.hpp>
#include <proton/container.hpp>
#include <proton/delivery.hpp>
#include <proton/message.hpp>
#include <proton/messaging_handler.hpp>
#include <proton/receiver.hpp>
#include <proton/receiver_options.hpp>
#include <proton/types.hpp>

#include <algorithm>
#include <charconv>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>

namespace {

constexpr unsigned long PREFETCH = 100;

// Text arrives as a string, and bytes (all that MQTT 3.1.1 sends) as binary.
std::string body_of(const proton::message& message) {
    const proton::value& body = message.body();
    if (body.type() == proton::BINARY) {
        return proton::get<proton::binary>(body);
    }
    return body.empty() ? "" : proton::to_string(body);
}

// On a routed message the broker notes the address that it was first sent to.
std::string source_of(const proton::message& message) {
    const proton::scalar source = message.properties().get("dragoman_source");
    return source.empty() ? "" : proton::to_string(source) + " ";
}

class printer : public proton::messaging_handler {
  public:
    printer(std::string broker, std::string address, unsigned long count)
        : broker_(std::move(broker)), address_(std::move(address)), remaining_(count) {}

    void on_container_start(proton::container& container) override { container.connect(broker_); }

    void on_connection_open(proton::connection& connection) override {
        // Credit is granted by hand, so that the broker sends no message beyond the count.
        const auto options = proton::receiver_options().credit_window(0).auto_accept(false);
        connection.open_receiver(address_, options).add_credit(std::min(remaining_, PREFETCH));
    }

    void on_message(proton::delivery& delivery, proton::message& message) override {
        if (!(std::cout << source_of(message) << body_of(message) << std::endl)) {
            throw std::runtime_error("cannot write to the standard output");
        }
        delivery.accept();
        if (--remaining_ == 0) {
            delivery.connection().close();
        } else if (remaining_ >= PREFETCH) {
            delivery.receiver().add_credit(1);
        }
    }

  private:
    const std::string broker_;
    const std::string address_;
    unsigned long remaining_;
};

unsigned long parse_count(const std::string& text) {
    unsigned long count = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count == 0) {
        throw std::invalid_argument("COUNT must be a positive number, not '" + text + "'");
    }
    return count;
}

} // namespace

int main(int argc, char** argv) {
    try {
        printer handler(argc > 1 ? argv[1] : "127.0.0.1:5672",
                        argc > 2 ? argv[2] : "queue://telemetry",
                        argc > 3 ? parse_count(argv[3]) : std::numeric_limits<unsigned long>::max());
        proton::container(handler).run();
        return 0;
    } catch (const std::exception& problem) {
        std::cerr << "receive: " << problem.what() << '\n';
        return 1;
    }
}
