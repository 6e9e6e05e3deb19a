package io.dragoman.kernel.limit;

import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Keeps the first few, in some order, of any number of things that it is shown. */
public final class FirstFew<T> implements Consumer<T> {
    private final Comparator<T> order;
    private final int limit;
    private final TreeSet<T> kept;

    public FirstFew(Comparator<T> order, int limit) {
        this.order = order;
        this.limit = limit;
        kept = new TreeSet<>(order);
    }

    @Override
    public void accept(T candidate) {
        boolean tooLate = !kept.isEmpty() && kept.size() == limit && order.compare(candidate, kept.last()) > 0;
        if (!tooLate && kept.add(candidate) && kept.size() > limit) {
            kept.pollLast();
        }
    }

    public List<T> list() {
        return List.copyOf(kept);
    }
}
