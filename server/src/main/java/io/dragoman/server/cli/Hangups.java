package io.dragoman.server.cli;

import io.dragoman.server.Dragoman;
import io.dragoman.server.ReloadException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes SIGHUP reload the configuration, where it would otherwise stop the JVM. */
final class Hangups {
    private static final Logger LOG = LoggerFactory.getLogger(Dragoman.class);

    private final CompletableFuture<Dragoman> started = new CompletableFuture<>();
    private final CompletableFuture<?> listening =
            CompletableFuture.runAsync(this::listen, work -> new Thread(work, "dragoman-signals").start());

    /** A signal that came while the broker started or stood by takes effect now. */
    void reload(Dragoman broker) {
        listening.join();
        started.complete(broker);
    }

    // The JDK has no supported API for signals, and naming its unsupported one is a warning that cannot be turned off.
    private void listen() {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            InvocationHandler onSignal = (proxy, method, arguments) -> method.getDeclaringClass() == handler
                    ? started.thenAccept(Hangups::reloadNow)
                    : method.invoke(this, arguments);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            Proxy.newProxyInstance(Hangups.class.getClassLoader(), new Class<?>[] {handler}, onSignal));
        } catch (ReflectiveOperationException unavailable) {
            LOG.debug("SIGHUP will not reload the configuration: {}", unavailable.toString());
        }
    }

    private static void reloadNow(Dragoman broker) {
        try {
            broker.reload();
        } catch (ReloadException alreadyLogged) {
            LOG.debug("The configuration stays as it was");
        } catch (RuntimeException fault) {
            LOG.error("The reload failed", fault);
        }
    }
}
