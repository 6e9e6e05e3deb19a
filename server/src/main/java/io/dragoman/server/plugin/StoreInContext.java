package io.dragoman.server.plugin;

import io.dragoman.api.store.Store;
import io.dragoman.api.store.StoreProvider;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs each call of a plugin's store, and of the readers and writers that it gives, in the {@link PluginContext}. A store
 * is called for whole batches, so the reflection does not count.
 */
public final class StoreInContext implements InvocationHandler {
    private static final List<Class<?>> PARTS = List.of(Store.class, Store.Reader.class, Store.Writer.class);

    private final Object target;
    private final ClassLoader plugin;

    private StoreInContext(Object target, ClassLoader plugin) {
        this.target = target;
        this.plugin = plugin;
    }

    public static StoreProvider.Location of(StoreProvider provider, StoreProvider.Location location) {
        return wrap(StoreProvider.Location.class, location, provider.getClass().getClassLoader());
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        ClassLoader outer = PluginContext.enter(plugin);
        try {
            Object result = method.invoke(target, arguments);
            if (result instanceof Optional<?> acquired) {
                return acquired.map(store -> wrap(Store.class, store, plugin));
            }
            return PARTS.contains(method.getReturnType()) ? wrap(method.getReturnType(), result, plugin) : result;
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        } finally {
            PluginContext.set(outer);
        }
    }

    private static <T> T wrap(Class<T> type, Object target, ClassLoader plugin) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, new StoreInContext(target, plugin)));
    }
}
