package io.dragoman.server.plugin;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a plugin cannot serve, in words for an operator. It has no cause, which would keep the plugin's classes alive. */
final class Unusable extends Exception {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);
    private static final Pattern CLASS_FILE_VERSION = Pattern.compile("class file version ([0-9]{2,3})");
    private static final int CLASS_FILE_VERSION_OF_JAVA_0 = 44;
    private static final int MAX_LENGTH = 1000;

    Unusable(String reason) {
        super(reason.length() > MAX_LENGTH ? reason.substring(0, MAX_LENGTH) + "..." : reason, null, false, false);
    }

    /** For whatever loading or configuring a plugin threw. */
    static Unusable after(Throwable thrown) {
        if (thrown instanceof Unusable known) {
            return known;
        }
        LOG.debug("A plugin failed", thrown);
        return new Unusable(describe(thrown));
    }

    private static String lacking(String className) {
        String name = className.replace('/', '.');
        return "it needs the class " + name
                + (name.startsWith("io.dragoman.api.")
                        ? ", which this Dragoman lacks. It was built for another version"
                        : ", which is neither in its jar nor in a plugin that it depends on");
    }

    String reason() {
        return String.valueOf(getMessage());
    }

    private static String describe(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        Throwable cause = thrown.getCause();
        boolean wraps = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        if (cause != null && (wraps || cause instanceof ClassNotFoundException)) {
            boolean isOfLoading = cause instanceof LinkageError || cause instanceof ClassNotFoundException;
            return isOfLoading ? describe(cause) : "it threw " + cause;
        }
        Matcher version = CLASS_FILE_VERSION.matcher(message);
        if (thrown instanceof UnsupportedClassVersionError && version.find()) {
            return "it was built for Java " + (Integer.parseInt(version.group(1)) - CLASS_FILE_VERSION_OF_JAVA_0)
                    + ", and this is Java " + Runtime.version().feature();
        }
        if (thrown instanceof ClassNotFoundException) {
            return lacking(message);
        }
        if (thrown instanceof IncompatibleClassChangeError) {
            return "it was built for another version of Dragoman or of a library: " + thrown;
        }
        return thrown.getClass() == IOException.class ? message : "it threw " + thrown;
    }
}
