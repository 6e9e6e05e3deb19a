package io.dragoman.kernel.routing;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A map from patterns to values that finds matches segment by segment, so that the cost of a search does not grow with
 * what it does not match. Confined to one thread.
 */
public final class PatternTree<V> {
    private final Node<V> queues = new Node<>();
    private final Node<V> topics = new Node<>();

    public @Nullable V get(AddressPattern pattern) {
        Node<V> node = root(pattern.kind());
        for (String segment : pattern.segments()) {
            node = node.child(segment);
            if (node == null) {
                return null;
            }
        }
        return pattern.openEnded() ? node.openEnded : node.closed;
    }

    public void put(AddressPattern pattern, V value) {
        root(pattern.kind()).set(pattern, 0, value);
    }

    public void remove(AddressPattern pattern) {
        root(pattern.kind()).set(pattern, 0, null);
    }

    /** Visits the value of each pattern that matches the address. */
    public void forEachMatching(Address address, Consumer<V> visitor) {
        root(address.kind()).visitMatching(address.segments(), 0, visitor);
    }

    /** In a tree of exact addresses, visits the value of each that the pattern matches. */
    public void forEachWithin(AddressPattern pattern, Consumer<V> visitor) {
        root(pattern.kind()).visitWithin(pattern, 0, visitor);
    }

    /** Visits every value. */
    public void forEach(Consumer<V> visitor) {
        queues.visitAll(visitor);
        topics.visitAll(visitor);
    }

    private Node<V> root(Address.Kind kind) {
        return kind == Address.Kind.QUEUE ? queues : topics;
    }

    private static boolean wildcardsMatch(String segment, int depth) {
        return depth > 0 || !segment.startsWith("$");
    }

    private static final class Node<V> {
        private @Nullable Map<String, Node<V>> children;
        private @Nullable V closed;
        private @Nullable V openEnded;

        @Nullable
        Node<V> child(String segment) {
            return children == null ? null : children.get(segment);
        }

        /** Sets or clears a value, and prunes the nodes that this leaves empty. */
        void set(AddressPattern pattern, int depth, @Nullable V value) {
            if (depth == pattern.segments().size()) {
                if (pattern.openEnded()) {
                    openEnded = value;
                } else {
                    closed = value;
                }
                return;
            }
            Map<String, Node<V>> below = children == null ? new HashMap<>(2) : children;
            String segment = pattern.segments().get(depth);
            Node<V> child = below.computeIfAbsent(segment, unused -> new Node<>());
            child.set(pattern, depth + 1, value);
            if (child.children == null && child.closed == null && child.openEnded == null) {
                below.remove(segment);
            }
            children = below.isEmpty() ? null : below;
        }

        void visitAll(Consumer<V> visitor) {
            if (closed != null) {
                visitor.accept(closed);
            }
            if (openEnded != null) {
                visitor.accept(openEnded);
            }
            if (children != null) {
                children.values().forEach(child -> child.visitAll(visitor));
            }
        }

        void visitMatching(List<String> segments, int depth, Consumer<V> visitor) {
            boolean atEnd = depth == segments.size();
            boolean wildcards = atEnd || wildcardsMatch(segments.get(depth), depth);
            if (openEnded != null && wildcards) {
                visitor.accept(openEnded);
            }
            if (atEnd) {
                if (closed != null) {
                    visitor.accept(closed);
                }
                return;
            }
            Node<V> literal = child(segments.get(depth));
            if (literal != null) {
                literal.visitMatching(segments, depth + 1, visitor);
            }
            Node<V> any = child(AddressPattern.ANY);
            if (any != null && wildcards) {
                any.visitMatching(segments, depth + 1, visitor);
            }
        }

        void visitWithin(AddressPattern pattern, int depth, Consumer<V> visitor) {
            boolean pastEnd = depth >= pattern.segments().size();
            if (pastEnd && closed != null) {
                visitor.accept(closed);
            }
            if (children == null || (pastEnd && !pattern.openEnded())) {
                return;
            }
            if (pastEnd || pattern.segments().get(depth).equals(AddressPattern.ANY)) {
                children.forEach((segment, child) -> {
                    if (wildcardsMatch(segment, depth)) {
                        child.visitWithin(pattern, depth + 1, visitor);
                    }
                });
                return;
            }
            Node<V> literal = children.get(pattern.segments().get(depth));
            if (literal != null) {
                literal.visitWithin(pattern, depth + 1, visitor);
            }
        }
    }
}
