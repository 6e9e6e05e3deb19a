package io.dragoman.fuzz;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.BiFunction;

/** Implements an interface with one function of a method's name and arguments. Null stands for a default result. */
public final class Fake {
    private Fake() {}

    public static <T> T of(Class<T> type, BiFunction<String, Object[], Object> calls) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    Object[] arguments = given == null ? new Object[0] : given;
                    Object result = switch (method.getName()) {
                        case "equals" -> proxy == arguments[0];
                        case "hashCode" -> System.identityHashCode(proxy);
                        case "toString" -> type.getSimpleName();
                        default -> calls.apply(method.getName(), arguments);
                    };
                    if (result == null && method.isDefault() && method.getReturnType() != void.class) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    Class<?> due = method.getReturnType();
                    return result == null && due.isPrimitive() && due != void.class
                            ? Array.get(Array.newInstance(due, 1), 0)
                            : result;
                }));
    }
}
