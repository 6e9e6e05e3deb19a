package io.dragoman.api.metric;

import java.util.List;

/** Has numbers for the admin port's {@code /metrics}. An extension of any kind may implement it too. */
public interface Measured {
    /** Asked once, as the plugin loads. They are shown until it goes. A plugin may have up to 100. */
    List<Metric> metrics();
}
