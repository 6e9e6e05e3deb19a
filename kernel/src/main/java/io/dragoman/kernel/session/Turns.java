package io.dragoman.kernel.session;

import java.util.concurrent.Executor;

/** Runs each task as one turn of the kernel, at whose end it dispatches, commits and sends the answers. */
public interface Turns extends Executor {
    /** Called between two requests of a turn, where an atomic write may end and memory may be freed. */
    void betweenRequests();
}
