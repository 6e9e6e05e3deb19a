package example;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Message;
import io.dragoman.server.Client;
import io.dragoman.server.Dragoman;
import io.dragoman.server.Received;
import java.nio.file.Path;

/** Runs a broker for devices, and raises an alarm for each temperature that is too high. Its argument is a folder. */
public final class Alarms {
    private static final double HIGHEST_CELSIUS = 30;

    /** One copy of each reading waits for outside applications, and one for this program. */
    private static final String SETTINGS = """
            [[route]]
            from = "topic://sensors.{device}.temp"
            to = ["queue://telemetry", "queue://unchecked"]
            group = "{device}"
            """;

    private Alarms() {}

    public static void main(String[] arguments) throws InterruptedException {
        Dragoman broker = Dragoman.builder()
                .configurationText(SETTINGS)
                .dataFolder(Path.of(arguments.length > 0 ? arguments[0] : "data"))
                .pluginsFromClassPath()
                .onFreePorts()
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(broker::close));

        Client client = broker.connect();
        client.subscribe("queue://unchecked").listen(reading -> check(reading, client));

        int port = broker.listenerAddresses().get(0).getPort();
        System.out.println("Serving " + broker.protocols() + " on port " + port + ". Stop it with Ctrl-C.");
    }

    /** The reading leaves its queue only when this returns, so a crash can repeat an alarm but not lose one. */
    private static void check(Received reading, Client client) throws InterruptedException {
        String text = reading.message().body().content().text();
        if (!text.matches("-?[0-9]+(\\.[0-9]+)?")) {
            reading.reject("this is not a temperature");
        } else if (Double.parseDouble(text) > HIGHEST_CELSIUS) {
            client.send(Message.to(Address.queue("alarms"))
                    .body(Body.text("sensor " + reading.message().group() + " reads " + text))
                    .persistent(true)
                    .build());
        }
    }
}
