package io.dragoman.openwire;

import io.dragoman.api.message.Values;
import io.dragoman.api.protocol.ProtocolViolation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.activemq.command.CommandTypes;
import org.apache.activemq.command.WireFormatInfo;
import org.apache.activemq.openwire.OpenWireFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's two ends agree on. The broker answers with the terms themselves, so that the client's own rule,
 * to take the lesser of each pair, gives the same.
 *
 * <p>Two wishes are always declined. Without a size prefix no length could be checked against its frame, and a stack
 * trace is of no use to the other end.
 *
 * @param cacheEntries 0 for no cache
 * @param inactivityMillis the silence that ends the connection; 0 for none
 * @param maxFrameBytes the largest frame that the client will read
 * @param javaClient whether the client says that it runs on Java
 */
record Terms(
        int version,
        boolean tight,
        int cacheEntries,
        boolean noDelay,
        long inactivityMillis,
        long maxFrameBytes,
        boolean javaClient) {

    /** How the first frame of each end is encoded. */
    static final Terms OPENING = new Terms(CommandTypes.PROTOCOL_VERSION, false, 0, false, 0, Integer.MAX_VALUE, false);

    static Terms agree(WireFormatInfo offer, int brokerFrameBytes) {
        if (offer.getVersion() < 1) {
            throw new ProtocolViolation("OpenWire has no version " + offer.getVersion());
        }
        Map<String, @Nullable Object> wishes = wishes(offer);
        long cacheEntries = flag(wishes, "CacheEnabled") ? number(wishes, "CacheSize") : 0;
        long inactivityMillis = number(wishes, "MaxInactivityDuration");
        if (inactivityMillis > 0 && inactivityMillis < Limits.MIN_INACTIVITY_MILLIS) {
            throw new ProtocolViolation("maxInactivityDuration is " + inactivityMillis
                    + " ms, and must be 0 or at least " + Limits.MIN_INACTIVITY_MILLIS);
        }
        long clientFrameBytes = number(wishes, "MaxFrameSize");
        String platform = Values.text(wishes.get("PlatformDetails"));
        return new Terms(
                Math.min(offer.getVersion(), OPENING.version),
                flag(wishes, "TightEncodingEnabled"),
                cacheEntries < Limits.MIN_CACHE_ENTRIES ? 0 : (int) Math.min(cacheEntries, Limits.MAX_CACHE_ENTRIES),
                flag(wishes, "TcpNoDelayEnabled"),
                Math.max(0, Math.min(inactivityMillis, Limits.MAX_INACTIVITY_MILLIS)),
                clientFrameBytes > 0 ? Math.min(clientFrameBytes, brokerFrameBytes) : brokerFrameBytes,
                platform.equals("Java") || platform.startsWith("JVM"));
    }

    /** The command that announces these terms. */
    WireFormatInfo describe() {
        WireFormatInfo info = new WireFormatInfo();
        info.setVersion(version);
        info.setMarshalledProperties(Sequences.of(PrimitiveWriter.map(Map.of(
                "TightEncodingEnabled",
                tight,
                "CacheEnabled",
                cacheEntries > 0,
                "CacheSize",
                cacheEntries,
                "TcpNoDelayEnabled",
                noDelay,
                "SizePrefixDisabled",
                false,
                "StackTraceEnabled",
                false,
                "MaxInactivityDuration",
                inactivityMillis,
                "MaxInactivityDurationInitalDelay",
                inactivityMillis / 3,
                "MaxFrameSize",
                maxFrameBytes,
                "ProviderName",
                "Dragoman"))));
        return info;
    }

    /** The library's codec, with an empty cache, for one direction. Its user deals with each frame's size. */
    OpenWireFormat newFormat() {
        WireFormatInfo info = describe();
        OpenWireFormat format = new OpenWireFormat(version);
        format.setPreferedWireFormatInfo(info);
        try {
            format.renegotiateWireFormat(info);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        format.setSizePrefixDisabled(true);
        format.setMaxFrameSize(Long.MAX_VALUE);
        return format;
    }

    private static Map<String, @Nullable Object> wishes(WireFormatInfo offer) {
        try {
            return PrimitiveReader.map(Sequences.bytes(offer.getMarshalledProperties()));
        } catch (Fault malformed) {
            throw new ProtocolViolation("the wire format's properties are malformed: " + malformed.description());
        }
    }

    private static boolean flag(Map<String, @Nullable Object> wishes, String name) {
        return wishes.get(name) instanceof Boolean wanted && wanted;
    }

    private static long number(Map<String, @Nullable Object> wishes, String name) {
        return wishes.get(name) instanceof Number value ? value.longValue() : 0;
    }
}
