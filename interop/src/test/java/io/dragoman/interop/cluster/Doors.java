package io.dragoman.interop.cluster;

import io.dragoman.interop.support.Cable;
import io.dragoman.interop.support.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The clients' ways into the nodes. A test makes clients give up on a node here, since timeouts of their own would make
 * each fault long, and would strike by chance on a busy machine. Any thread may use it.
 */
final class Doors implements AutoCloseable {
    private final Map<String, Cable> byNode = new TreeMap<>();
    private final Set<String> shut = ConcurrentHashMap.newKeySet();
    private final Random random;

    Doors(Cluster cluster, long seed) {
        random = new Random(seed);
        cluster.names()
                .forEach(name -> byNode.put(name, new Cable(cluster.node(name).port())));
    }

    /** The port of any node that is not shut, whether or not it serves. */
    int any() {
        List<String> open =
                byNode.keySet().stream().filter(name -> !shut.contains(name)).toList();
        return byNode.get(open.get(random.nextInt(open.size()))).port();
    }

    /** Its clients leave, and try the others. */
    void shut(String node) {
        shut.add(node);
        byNode.get(node).breakConnections();
    }

    void open(String node) {
        shut.remove(node);
    }

    @Override
    public void close() {
        byNode.values().forEach(Cable::close);
    }
}
