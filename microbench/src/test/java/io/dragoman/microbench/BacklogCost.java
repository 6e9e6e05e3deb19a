package io.dragoman.microbench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Prints the cost of each {@link Workload} at two lengths. The arguments are a folder for stores, and any workloads. */
public final class BacklogCost {
    private static final int[] LENGTHS = {100_000, 1_000_000};
    private static final int MEASURED = 500_000;

    private BacklogCost() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        List<String> named = List.of(arguments).subList(1, arguments.length);
        List<Workload.Exit> exits = Arrays.stream(Workload.Exit.values())
                .filter(exit -> named.isEmpty() || named.contains(exit.toString()))
                .toList();
        if (exits.size() < named.size()) {
            System.err.println("The workloads are " + Arrays.toString(Workload.Exit.values()));
            System.exit(2);
        }
        System.out.printf("%-24s%12s%12s%12s%12s%n", "workload", "waiting", "left", "kernel_ns", "process_ns");
        for (Workload.Exit exit : exits) {
            measure(exit, LENGTHS[0], folder); // for the compiler
            for (int length : LENGTHS) {
                System.out.println(measure(exit, length, folder));
            }
        }
    }

    private static String measure(Workload.Exit exit, int length, Path folder) throws IOException {
        Workload workload = new Workload(exit, length, Files.createTempDirectory(folder, "data"));
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long leftBefore = workload.tally().left();
        long processNanos = -system.getProcessCpuTime();
        long kernelNanos = -ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        workload.send(MEASURED);
        kernelNanos += ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        processNanos += system.getProcessCpuTime();
        Workload.Tally after = workload.tally();
        workload.close();
        return "%-24s%,12d%,12d%,12d%,12d"
                .formatted(
                        exit,
                        after.waiting(),
                        after.left() - leftBefore,
                        kernelNanos / MEASURED,
                        processNanos / MEASURED);
    }
}
