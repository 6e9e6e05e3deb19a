/** What a plugin's author tests with: a broker as a JUnit extension, and a conformance suite for protocols. */
@NullMarked
package io.dragoman.testkit;

import org.jspecify.annotations.NullMarked;
