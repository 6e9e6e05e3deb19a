package io.dragoman.server.activemq;

import io.dragoman.kernel.KernelSettings;
import io.dragoman.server.config.Units;
import io.netty.util.NetUtil;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns transport connectors into listeners, and their options into limits. */
final class Connectors {
    private static final Pattern URI = Pattern.compile("(?s)([\\w+]+)://([^?]*):([0-9]{1,5})/?(?:\\?(.*))?");
    private static final String LOOPBACK = "127.0.0.1";

    /** By the first word of a scheme. An empty list is all that are installed. */
    private static final Map<String, List<String>> PROTOCOLS = Map.of(
            "tcp", List.of("openwire"),
            "nio", List.of("openwire"),
            "ssl", List.of("openwire"),
            "amqp", List.of("amqp"),
            "stomp", List.of("stomp"),
            "mqtt", List.of("mqtt"),
            "xmpp", List.of("xmpp"),
            "ws", List.of("amqp", "mqtt", "stomp"),
            "wss", List.of("amqp", "mqtt", "stomp"),
            "auto", List.of());

    private final Element broker;
    private final Draft draft;
    private final boolean loopbackOnly;
    private final List<Long> connectionLimits = new ArrayList<>();
    private final List<Long> frameLimits = new ArrayList<>();
    private @Nullable Map<String, Object> keyStore;
    private int listeners;

    /** @param loopbackOnly whether the logins or rules that guarded the connectors could not be carried over */
    Connectors(Element broker, Draft draft, boolean loopbackOnly) {
        this.broker = broker;
        this.draft = draft;
        this.loopbackOnly = loopbackOnly;
    }

    void convert() {
        List<Element> connectors = broker.all("transportConnectors", "transportConnector");
        connectors.forEach(this::connector);
        if (listeners == 0) {
            broker.remark("no connector was carried over, so the default listeners on " + LOOPBACK + " apply");
            return;
        }
        Element first = connectors.get(0);
        if (!frameLimits.isEmpty()) {
            long largest = frameLimits.stream().reduce(0L, Math::max);
            long allowed = Math.min(largest, KernelSettings.MAX_MESSAGE_BYTES);
            draft.section("[limits]", first).set("max_message_size", Units.formatSize(allowed), first);
            if (frameLimits.stream().anyMatch(limit -> limit != allowed)) {
                first.remark("all listeners share one maxFrameSize now, of " + Units.formatSize(allowed));
            }
        }
        if (connectionLimits.size() == listeners) {
            draft.section("[limits]", first)
                    .set("max_connections", connectionLimits.stream().reduce(0L, Long::sum), first);
            if (listeners > 1) {
                first.remark("all listeners share the sum of their maximumConnections now");
            }
        } else if (!connectionLimits.isEmpty()) {
            first.leaveOut("maximumConnections", "the limit is for the whole broker, and some connectors have none");
        }
    }

    private void connector(Element connector) {
        String uri = connector.unresolved("uri").orElse("").strip();
        Matcher parts = URI.matcher(uri);
        if (!parts.matches()) {
            if (connector.parse("uri", uri, Function.identity()).isPresent()) {
                connector.leaveOut("its uri is not of the form SCHEME://HOST:PORT");
            }
            return;
        }
        List<String> scheme = List.of(parts.group(1).toLowerCase(Locale.ROOT).split("\\+", -1));
        List<String> protocols = PROTOCOLS.get(scheme.get(0));
        if (protocols == null) {
            connector.leaveOut("there is no " + parts.group(1) + " transport");
            return;
        }
        listeners++;
        Map<String, String> options = options(parts.group(4));
        Section listener = draft.section("[[listener]]", connector)
                .named(connector.text("name").orElse(""))
                .require("bind", host(connector, parts.group(2)) + ":" + parts.group(3));
        String chosen = protocols.isEmpty() ? options.remove("auto.protocols") : null;
        if (chosen != null) {
            protocols = Arrays.asList(chosen.replace("default", "openwire").split(",", -1));
        }
        if (!protocols.isEmpty()) {
            listener.require("protocols", protocols);
        }
        if (scheme.contains("ssl") || scheme.contains("wss")) {
            secure(listener, options);
        }
        if (scheme.get(0).startsWith("ws")) {
            connector.remark("only pages from loopback may connect until allowed_origins names others");
        }
        options.forEach((name, value) -> option(connector, name, value));
    }

    private void option(Element connector, String name, String value) {
        switch (name) {
            case "maximumConnections" ->
                connector.parse(name, value, Long::valueOf).ifPresent(connectionLimits::add);
            case "wireFormat.maxFrameSize" ->
                connector.parse(name, value, Units::parseSize).ifPresent(frameLimits::add);
            default -> connector.leaveOut(name, "this option of the uri has no counterpart");
        }
    }

    /** A name is not looked up: this may not be the machine that it names. */
    private String host(Element connector, String host) {
        if (Set.of("localhost", LOOPBACK).contains(host)) {
            return LOOPBACK;
        }
        if (loopbackOnly) {
            connector.remark("it binds to " + LOOPBACK + " in place of " + host + ", until [auth] is complete");
            return LOOPBACK;
        }
        if (!NetUtil.isValidIpV4Address(host) && !(host.startsWith("[") && NetUtil.isValidIpV6Address(host))) {
            connector.remark("it binds to " + LOOPBACK + " in place of " + host + ". Write that host's address");
            return LOOPBACK;
        }
        return host;
    }

    /** A listener that was encrypted, or asked for certificates, never comes out as one that does not. */
    private void secure(Section listener, Map<String, String> options) {
        Map<String, Object> tls = new HashMap<>(keyStore());
        boolean needed = takeFlag(options, "needClientAuth");
        boolean wanted = takeFlag(options, "wantClientAuth");
        if (needed || wanted) {
            tls.put("client_ca", "client-ca.pem");
            tls.put("client_certificate", needed ? "required" : "optional");
        }
        listener.require("tls", tls);
        if (!tls.containsKey("keystore")) {
            listener.disable("name the broker's certificate and key");
        } else if (needed || wanted) {
            listener.disable("export the trust store's certificates to client-ca.pem. A client's CN is then its user");
        }
    }

    private Map<String, Object> keyStore() {
        if (keyStore == null) {
            Map<String, Object> found = new HashMap<>();
            Optional<Element> context = broker.one("sslContext", "sslContext");
            context.flatMap(each -> each.parsed("keyStore", name -> Path.of(name.replaceFirst("^file:", ""))))
                    .ifPresent(file -> found.put("keystore", file.toAbsolutePath()));
            context.flatMap(each -> each.text("keyStorePassword")).ifPresent(secret -> found.put("password", secret));
            keyStore = found.containsKey("keystore") ? found : Map.of("certificate", "server.pem", "key", "server.key");
        }
        return keyStore;
    }

    private static boolean takeFlag(Map<String, String> options, String name) {
        String plain = options.remove(name);
        String prefixed = options.remove("transport." + name);
        return (plain != null && !plain.equalsIgnoreCase("false"))
                || (prefixed != null && !prefixed.equalsIgnoreCase("false"));
    }

    private static Map<String, String> options(@Nullable String query) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : query == null ? new String[0] : query.split("&", -1)) {
            String[] sides = option.strip().split("=", 2);
            if (!sides[0].isEmpty()) {
                options.put(sides[0], sides.length == 2 ? sides[1] : "");
            }
        }
        return options;
    }
}
