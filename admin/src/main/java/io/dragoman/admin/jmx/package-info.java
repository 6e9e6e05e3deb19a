/** JMX beans for the broker, its queues and its subscriptions. */
@NullMarked
package io.dragoman.admin.jmx;

import org.jspecify.annotations.NullMarked;
