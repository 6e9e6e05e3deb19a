package io.dragoman.interop.matrix;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A client of the matrix for the tables of other packages: it takes neutral addresses, and carries text. */
public final class Speaker {
    private final Client client;

    /** One {@link Kind}. A kind that joins the matrix joins those tables too, unless it is optional. */
    public record Language(String name) {
        public static Stream<Language> all() {
            return Arrays.stream(Kind.values())
                    .filter(kind -> !kind.isOptional())
                    .map(kind -> new Language(kind.name()));
        }

        /** Whether it has properties, and so also a place for the reason of a refusal. */
        public boolean hasProperties() {
            return Kind.valueOf(name).has(Kind.Trait.FIELDS);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    public Speaker(Language language, int port) throws Exception {
        client = Kind.valueOf(language.name).connector.connect(port);
    }

    public Speaker(Language language, int port, String user, String password) throws Exception {
        client = Kind.valueOf(language.name).connector.connect(port, user, password);
    }

    /** Sends a persistent message, and waits until that is confirmed. */
    public void send(String address, String text, Map<String, String> properties) throws Exception {
        Letter letter = new Letter(text);
        letter.properties.putAll(properties);
        letter.group = letter.properties.remove("JMSXGroupID");
        String replyTo = letter.properties.remove("JMSReplyTo");
        letter.replyTo = replyTo == null ? null : client.spell(replyTo);
        client.send(client.spell(address), letter);
    }

    /** Each call of the result waits for the next message. */
    public Callable<String> subscribe(String address) throws Exception {
        Inbox inbox = client.subscribe(client.spell(address));
        return () -> inbox.next().text();
    }

    /** The same, for the properties of each message. */
    public Callable<Map<String, String>> subscribeToProperties(String address) throws Exception {
        Inbox inbox = client.subscribe(client.spell(address));
        return () -> inbox.next().properties;
    }

    public void close() throws Exception {
        client.close();
    }
}
