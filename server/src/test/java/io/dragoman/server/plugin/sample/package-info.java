/** The code of the plugins that the tests pack into jars. Each jar's own copy of these classes is the one that runs. */
package io.dragoman.server.plugin.sample;
