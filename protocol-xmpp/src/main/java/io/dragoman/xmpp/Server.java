package io.dragoman.xmpp;

import java.time.Duration;

/** What all connections share: the settings, and who is where. Any thread may use it. */
record Server(
        Jid domain,
        Jid pubsub,
        Jid roomService,
        int maxStanzaBytes,
        Duration idleTimeout,
        Directory directory,
        Rooms rooms,
        RenderingCache items,
        RenderingCache roomMessages) {

    Server(Jid domain, int maxStanzaBytes, Duration idleTimeout) {
        this(
                domain,
                new Jid("", "pubsub." + domain, ""),
                new Jid("", "topics." + domain, ""),
                maxStanzaBytes,
                idleTimeout,
                new Directory(),
                new Rooms(),
                new RenderingCache(Items::render),
                new RenderingCache(RoomMessages::render));
    }
}
