package example.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.InputDecoder;
import io.dragoman.api.session.Completion;
import io.dragoman.api.session.ConsumerOptions;
import io.dragoman.api.session.Delivery;
import io.dragoman.api.session.Prefetch;
import io.dragoman.api.session.Receiver;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.session.Session;
import io.dragoman.api.session.SessionListener;
import io.dragoman.api.session.SessionOptions;
import io.dragoman.api.session.Settlement;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** One client, which sends a command on each line. All of it runs on the connection's thread, so it needs no locks. */
final class Conversation extends InputDecoder implements SessionListener {
    private static final int MAX_LINE_BYTES = 64 * 1024;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");

    private record Unsettled(Delivery delivery, Prefetch prefetch) {}

    private final Map<String, Unsettled> unsettled = new HashMap<>();
    private final Connection connection;
    private final int window;
    private Session session;
    private long deliveries;

    Conversation(Connection connection, int window) {
        super(connection);
        this.connection = connection;
        this.window = window;
    }

    @Override
    protected void decode(ByteBuf input) {
        int length = input.bytesBefore((byte) '\n');
        if ((length < 0 ? input.readableBytes() : length) > MAX_LINE_BYTES) {
            abort("a line has at most " + MAX_LINE_BYTES + " bytes");
        } else if (length >= 0) {
            String line = input.readCharSequence(length + 1, UTF_8).toString();
            String[] words = line.substring(0, line.length() - (line.endsWith("\r\n") ? 2 : 1))
                    .split(" ", 3);
            try {
                obey(words[0], words.length > 1 ? words[1] : "", words.length > 2 ? words[2] : "");
            } catch (IllegalArgumentException mistake) { // Such as an address that is none.
                say("ERR " + mistake.getMessage());
            }
        }
    }

    private void obey(String command, String word, String rest) {
        if (command.equals("HELLO") != (session == null)) {
            abort("HELLO comes first, and only once");
            return;
        }
        switch (command) {
            case "HELLO" ->
                connection.connect(word.isEmpty() ? null : word, Bytes.utf8(rest), SessionOptions.unnamed(), this);
            case "SEND" -> {
                Message.Builder message = Message.to(Address.parse(word)).body(Body.text(rest));
                session.send(message.persistent(true).build(), answer("SEND " + word));
            }
            case "SUB" -> new Subscriber(AddressPattern.parse(word), answer("SUB " + word));
            case "ACK" -> settle(word, Settlement.ACCEPT);
            case "NACK" -> settle(word, Settlement.FAIL);
            case "BYE" -> session.sync(refusal -> connection.close());
            default -> say("ERR the commands are SEND, SUB, ACK, NACK and BYE");
        }
    }

    @Override
    public void opened(Session opened, boolean resumed) {
        session = opened;
        say("OK HELLO");
    }

    @Override
    public void ended(Refusal why) {
        say("ERR " + why.description());
    }

    private void settle(String number, Settlement settlement) {
        Unsettled message = unsettled.remove(number);
        if (message == null) {
            say("ERR no message " + number + " awaits an answer");
        } else {
            message.prefetch().settle(message.delivery(), settlement);
        }
    }

    /** A send that waits for a full queue is overtaken, so an answer names its request. */
    private Completion answer(String request) {
        return refusal -> say(refusal == null ? "OK " + request : "ERR " + request + ": " + refusal.description());
    }

    private void abort(String cause) {
        say("ERR " + cause);
        connection.abort(cause);
    }

    private void say(String line) {
        connection
                .output(line.length() + 1)
                .writeCharSequence(CONTROL.matcher(line).replaceAll("?") + "\n", UTF_8);
    }

    private final class Subscriber implements Receiver {
        private final Prefetch prefetch;

        Subscriber(AddressPattern source, Completion completion) {
            prefetch = new Prefetch(session.consume(ConsumerOptions.of(source), this, completion), window);
        }

        @Override
        public void deliver(Delivery delivery) {
            String address = delivery.message().address().toString();
            Bytes body = delivery.message().body().content();
            boolean fits = body.length() <= MAX_LINE_BYTES && body.isUtf8() && !address.contains(" ");
            if (fits && !CONTROL.matcher(address + body.text()).find()) {
                unsettled.put(Long.toString(++deliveries), new Unsettled(delivery, prefetch));
                say("MSG " + deliveries + " " + address + " " + body.text());
            } else {
                prefetch.settle(delivery, Settlement.undeliverable("it does not fit on one line of text"));
            }
        }

        @Override
        public void ended(Refusal why) {
            abort(why.description());
        }
    }
}
