package io.dragoman.kernel.routing;

/** Some routes could lead a message back to one of them. */
public final class RouteCycleException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final int routeIndex;

    RouteCycleException(int routeIndex, String path) {
        super("the routes form a cycle: " + path + ". Narrow a \"from\" or change a \"to\"");
        this.routeIndex = routeIndex;
    }

    /** The place in the list, from 0, of the route whose target closes the cycle. */
    public int routeIndex() {
        return routeIndex;
    }
}
