package io.dragoman.transform.json;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Body;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Message;
import io.dragoman.api.settings.Settings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;

/** A route's options for a transformer, without a configuration file. */
final class Options {
    static final Settings NONE = of(Map.of());

    private Options() {}

    static Settings of(String key, Object value) {
        return of(Map.of(key, value));
    }

    /** What a device sends: bytes of no stated kind, in the middle of a larger array. Write ' for ". */
    static Message fromDevice(String json) {
        Bytes packet = Bytes.utf8("head" + json.replace('\'', '"') + "tail");
        return Message.to(Address.topic("in"))
                .body(Body.untyped(packet.slice(4, packet.length() - 8)))
                .build();
    }

    private static Settings of(Map<String, Object> values) {
        InvocationHandler reading = (proxy, method, arguments) -> switch (method.getName()) {
            case "mistake" -> new IllegalArgumentException(arguments[0] + ": " + arguments[1]);
            case "texts" -> values.getOrDefault(arguments[0], List.of());
            default -> values.getOrDefault(arguments[0], arguments[1]);
        };
        return (Settings)
                Proxy.newProxyInstance(Options.class.getClassLoader(), new Class<?>[] {Settings.class}, reading);
    }
}
