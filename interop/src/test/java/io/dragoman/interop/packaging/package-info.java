/** What the build hands to others: the archives, the container's settings, and the Maven artifacts. */
package io.dragoman.interop.packaging;
