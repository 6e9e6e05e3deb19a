package io.dragoman.kernel.trace;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Message;
import io.dragoman.kernel.time.Timers;
import io.dragoman.kernel.trace.TraceEvent.Step;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One message at one address, and the traces that may want to hear of it. Confined to the kernel's thread. */
public final class Story {
    private static final int MAX_TEXT_LENGTH = 500;
    private static final int OWN_BYTES = 250;

    private final Timers timers;
    private final List<Trace> traces;
    private final long number;
    private final @Nullable String sender;
    private final Address address;

    Story(Timers timers, List<Trace> traces, long number, @Nullable String sender, Address address) {
        this.timers = timers;
        this.traces = traces;
        this.number = number;
        this.sender = sender;
        this.address = address;
    }

    /** The same message where a route has taken it. */
    public Story at(Address place) {
        return new Story(timers, traces, number, sender, place);
    }

    public void tell(Step step, @Nullable Party party, String detail) {
        tell(step, party, party == null ? null : party.clientId(), detail);
    }

    /** The receiver is the client that it concerns: a subscription with no name of its own has its client's. */
    public void tell(Step step, @Nullable Party party, @Nullable String receiver, String detail) {
        for (Trace trace : traces) {
            if (trace.concerns(sender, receiver)) {
                trace.add(sequence -> new TraceEvent(
                        sequence,
                        timers.now(),
                        number,
                        step,
                        shorten(address.toString()),
                        party == null ? null : party.clientId(),
                        party == null ? null : party.protocol(),
                        shorten(detail)));
            }
        }
    }

    /** Tells of a delivery, and of what the receiver's protocol leaves out of it. */
    public void delivered(Message message, Party receiver, String detail) {
        tell(Step.DELIVERED, receiver, detail);
        Dialect dialect = receiver.dialect();
        List<String> lost = dialect == null ? List.of() : dialect.lostFrom(message);
        if (dialect != null && !lost.isEmpty()) {
            tell(Step.LOST_FIELDS, receiver, dialect.name() + " cannot carry: " + String.join(", ", lost));
        }
    }

    /** Roughly the memory that it keeps in use. */
    int bytes() {
        return OWN_BYTES + address.name().length() + (sender == null ? 0 : sender.length());
    }

    Story alsoFor(Trace later) {
        if (!later.coversAny(List.of(address))) {
            return this;
        }
        List<Trace> all = Stream.concat(traces.stream().filter(trace -> trace.active), Stream.of(later))
                .toList();
        return new Story(timers, all, number, sender, address);
    }

    private static String shorten(String text) {
        return text.length() <= MAX_TEXT_LENGTH ? text : text.substring(0, MAX_TEXT_LENGTH) + "...";
    }
}
