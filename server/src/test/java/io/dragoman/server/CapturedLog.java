package io.dragoman.server;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** What is logged at INFO and above during one test, in place of the console. */
public final class CapturedLog extends AppenderBase<ILoggingEvent> implements BeforeEachCallback, AfterEachCallback {
    private static final Logger ROOT = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);

    // Not the events, whose arguments would keep a plugin that has gone.
    private final List<String> lines = new CopyOnWriteArrayList<>();

    /** Each message, followed by the class of its stack trace if it has one. */
    public List<String> lines() {
        return List.copyOf(lines);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        ROOT.detachAndStopAllAppenders();
        ROOT.setLevel(Level.INFO);
        start();
        ROOT.addAppender(this);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        ROOT.detachAppender(this);
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (!event.getLoggerName().startsWith("org.pf4j")) {
            IThrowableProxy trace = event.getThrowableProxy();
            lines.add(event.getFormattedMessage() + (trace == null ? "" : " [trace of " + trace.getClassName() + "]"));
        }
    }
}
