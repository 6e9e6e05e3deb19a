package io.dragoman.testing.host;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Implements an interface with one function of a method's name and arguments. */
public final class Fake {
    /** Answers a call. Null stands for a default result. */
    @FunctionalInterface
    public interface Calls {
        @Nullable
        Object answer(String method, Object[] arguments);
    }

    private Fake() {}

    /** The views of a session answer by the same function. */
    @SuppressWarnings("ReferenceEquality") // A fake equals only itself.
    public static <T> T of(Class<T> type, Calls calls) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    Object[] arguments = given == null ? new Object[0] : given;
                    Class<?> due = method.getReturnType();
                    Object result = switch (method.getName()) {
                        case "equals" -> proxy == arguments[0];
                        case "hashCode" -> System.identityHashCode(proxy);
                        case "toString" -> type.getSimpleName();
                        case "destinations", "durables", "exactlyOnce", "distributed", "lasting" -> of(due, calls);
                        default -> calls.answer(method.getName(), arguments);
                    };
                    if (result == null && method.isDefault() && due != void.class) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    return result == null && due.isPrimitive() && due != void.class
                            ? Array.get(Array.newInstance(due, 1), 0)
                            : result;
                }));
    }
}
