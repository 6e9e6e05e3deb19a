package io.dragoman.server.plugin;

import io.dragoman.admin.AdminHost.Reading;
import io.dragoman.api.metric.Measured;
import io.dragoman.api.metric.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metrics of one plugin. Any thread may read them. */
final class PluginMetrics {
    private static final Logger LOG = LoggerFactory.getLogger(PluginHost.class);
    private static final int MAX_METRICS = 100;

    private record Source(Measured extension, Metric metric) {}

    private final Map<String, Source> byName = new LinkedHashMap<>();

    PluginMetrics(String pluginId, List<?> extensions) throws Unusable {
        String prefix = pluginId.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_") + "_";
        for (Object extension : extensions) {
            if (extension instanceof Measured measured) {
                for (Metric metric : PluginContext.call(measured, measured::metrics)) {
                    if (byName.put(prefix + metric.name(), new Source(measured, metric)) != null) {
                        throw new Unusable("it has two metrics named " + metric.name());
                    }
                }
            }
        }
        if (byName.size() > MAX_METRICS) {
            throw new Unusable("it has " + byName.size() + " metrics, and a plugin may have " + MAX_METRICS);
        }
    }

    /** One that throws is left out. */
    List<Reading> read() {
        List<Reading> readings = new ArrayList<>();
        byName.forEach((name, source) -> {
            Metric metric = source.metric;
            try {
                long value = PluginContext.call(source.extension, metric.value()::getAsLong);
                readings.add(new Reading(name, metric.help(), metric.isCounter(), value));
            } catch (Throwable fault) {
                LOG.error("Left out the metric {} after a fault in its plugin", name, fault);
            }
        });
        return readings;
    }
}
