package example.line;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.testkit.Arrival;
import io.dragoman.testkit.ProtocolClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The line protocol's client, as the conformance suite drives it. */
final class LineClient implements ProtocolClient {
    private final Socket socket;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();

    LineClient(InetSocketAddress broker, String user, String password) throws IOException, InterruptedException {
        socket = new Socket(broker.getAddress(), broker.getPort());
        socket.setTcpNoDelay(true);
        new Thread(this::read).start();
        ask(user == null ? "HELLO" : "HELLO " + user + " " + password);
    }

    @Override
    public void send(Message message) throws IOException, InterruptedException {
        ask("SEND " + message.address() + " " + message.body().content().text());
    }

    @Override
    public void subscribe(Address source) throws IOException, InterruptedException {
        ask("SUB " + source);
    }

    @Override
    public Arrival receive(Duration timeout) throws InterruptedException {
        String line = messages.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (line == null) {
            return null;
        }
        String[] words = line.split(" ", 4);
        return Arrival.of(Message.to(Address.parse(words[2]))
                        .body(Body.text(words[3]))
                        .build())
                .withAcknowledgement(() -> write("ACK " + words[1]))
                .withFailure(() -> write("NACK " + words[1]));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void ask(String command) throws IOException, InterruptedException {
        write(command);
        String answer = answers.poll(30, TimeUnit.SECONDS);
        if (answer == null || !answer.startsWith("OK ")) {
            throw new IOException("the broker answered: " + answer);
        }
    }

    private void write(String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
    }

    private void read() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                (line.startsWith("MSG ") ? messages : answers).add(line);
            }
            answers.add("the end of the stream");
        } catch (IOException lost) {
            answers.add(lost.toString());
        }
    }
}
