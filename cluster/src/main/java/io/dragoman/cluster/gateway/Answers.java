package io.dragoman.cluster.gateway;

import io.dragoman.api.session.Refusal;
import io.dragoman.cluster.relay.Findings;
import io.dragoman.cluster.relay.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some partitions said to one question. */
final class Answers {
    private final List<Answer> all = new ArrayList<>(1);

    private record Answer(int partition, Notice.Done done) {}

    void add(int partition, Notice.Done done) {
        all.add(new Answer(partition, done));
    }

    /** The first; null if all agreed. */
    @Nullable
    Refusal refusal() {
        return first(refusal -> true);
    }

    /** The first that is not for this reason. */
    @Nullable
    Refusal refusalOtherThan(Refusal.Reason harmless) {
        return first(refusal -> refusal.reason() != harmless);
    }

    /** For a thing that is in some of the partitions: it is not found only if none has it. */
    @Nullable
    Refusal refusalOfAny() {
        Refusal serious = refusalOtherThan(Refusal.Reason.NOT_FOUND);
        return serious != null || !agreed().isEmpty() ? serious : refusal();
    }

    /** The partitions that did not refuse. */
    List<Integer> agreed() {
        return all.stream()
                .filter(answer -> answer.done.refusal() == null)
                .map(Answer::partition)
                .toList();
    }

    <T> Stream<T> found(Function<Findings, List<T>> kind) {
        return found(kind, (value, partition) -> true);
    }

    /** Only what passes a test with the partition that found it. */
    <T> Stream<T> found(Function<Findings, List<T>> kind, BiPredicate<T, Integer> test) {
        return all.stream().flatMap(answer -> {
            Findings findings = answer.done.findings();
            return findings == null
                    ? Stream.empty()
                    : kind.apply(findings).stream().filter(value -> test.test(value, answer.partition));
        });
    }

    private @Nullable Refusal first(Predicate<Refusal> test) {
        for (Answer answer : all) {
            Refusal refusal = answer.done.refusal();
            if (refusal != null && test.test(refusal)) {
                return refusal;
            }
        }
        return null;
    }
}
