package io.dragoman.interop.jms;

import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Checkout;
import jakarta.jms.ConnectionFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.qpid.jms.JmsConnectionFactory;

/** The JMS libraries that the broker is tested with. */
public enum JmsClient {
    ACTIVEMQ_6 {
        @Override
        ConnectionFactory factory(int port, String query) {
            return new ActiveMQConnectionFactory(openWireUrl(port, query));
        }
    },
    ACTIVEMQ_5 {
        @Override
        ConnectionFactory factory(int port, String query) {
            try {
                return OlderClient.LOADER.factory(openWireUrl(port, query));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    },
    QPID {
        @Override
        ConnectionFactory factory(int port, String query) {
            return new JmsConnectionFactory("amqp://" + Broker.HOST + ":" + port + "?" + query);
        }
    };

    abstract ConnectionFactory factory(int port, String query);

    private static String openWireUrl(int port, String query) {
        return "tcp://" + Broker.HOST + ":" + port + "?jms.redeliveryPolicy.initialRedeliveryDelay=0"
                + "&jms.redeliveryPolicy.redeliveryDelay=0" + (query.isEmpty() ? "" : "&" + query);
    }

    /** Takes ActiveMQ's classes from the 5.x jar, and the JMS API and all else from the tests' class path. */
    private static final class OlderClient extends URLClassLoader {
        static final OlderClient LOADER = new OlderClient();

        private OlderClient() {
            super(new URL[0], JmsClient.class.getClassLoader());
            try {
                addURL(Checkout.file("interop/target/activemq-5-jakarta/activemq-client-jakarta.jar")
                        .toUri()
                        .toURL());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** The client looks for its transports through the thread's class loader, so each call runs under this one. */
        ConnectionFactory factory(String url) throws ReflectiveOperationException {
            Object factory = loadClass(ActiveMQConnectionFactory.class.getName())
                    .getConstructor(String.class)
                    .newInstance(url);
            return (ConnectionFactory) Proxy.newProxyInstance(
                    this, new Class<?>[] {ConnectionFactory.class}, (self, method, arguments) -> {
                        ClassLoader usual = Thread.currentThread().getContextClassLoader();
                        Thread.currentThread().setContextClassLoader(this);
                        try {
                            return method.invoke(factory, arguments);
                        } finally {
                            Thread.currentThread().setContextClassLoader(usual);
                        }
                    });
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("org.apache.activemq.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }
}
