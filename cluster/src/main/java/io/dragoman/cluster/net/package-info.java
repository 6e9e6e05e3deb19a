/** The connections between nodes, and the questions that they ask each other. */
@NullMarked
package io.dragoman.cluster.net;

import org.jspecify.annotations.NullMarked;
