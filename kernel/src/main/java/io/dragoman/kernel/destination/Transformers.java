package io.dragoman.kernel.destination;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Refusal;
import io.dragoman.api.transform.Transformer;
import io.dragoman.api.transform.UnfitMessageException;
import io.dragoman.kernel.feed.Facilities;
import io.dragoman.kernel.feed.Room;
import io.dragoman.kernel.feed.WaitForChange;
import io.dragoman.kernel.limit.ClientLimits;
import io.dragoman.kernel.limit.Refused;
import io.dragoman.kernel.routing.Forward;
import io.dragoman.kernel.routing.Transform;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the transformers of routes. They are strangers' code, so whatever one does costs only the message that it has. */
public final class Transformers {
    private static final Logger LOG = LoggerFactory.getLogger(Transformers.class);
    private static final long LOG_INTERVAL_MILLIS = 10_000;

    private final Facilities facilities;
    private final LogLimit faults = new LogLimit();
    private final LogLimit failures = new LogLimit();
    private final Clearance unknownSender = new UnknownSender();
    private ClientLimits limits = ClientLimits.DEFAULTS;
    private BooleanSupplier unrestricted = () -> false;
    private WaitForChange whileMissing;

    Transformers(Facilities facilities) {
        this.facilities = facilities;
        whileMissing = new WaitForChange(facilities.agenda());
    }

    /** Takes the limits that a result must keep, and the means to ask whether any client may do anything. */
    public void heed(ClientLimits clientLimits, BooleanSupplier allIsAllowed) {
        limits = clientLimits;
        unrestricted = allIsAllowed;
    }

    /** For a message whose sender is no longer known: it has the rights that every client has. */
    Clearance unknownSender() {
        return unknownSender;
    }

    /** Where sends wait for a transformer that is not installed. */
    Room whileMissing() {
        return whileMissing;
    }

    /** Those that still cannot go move on to a new room, and so hold up none that can. */
    void routesChanged() {
        whileMissing.changed();
        whileMissing = new WaitForChange(facilities.agenda());
    }

    Transformed apply(Forward forward, Message message) throws Untransformed {
        List<Transform> steps = forward.transforms();
        Message result = message;
        for (int i = 0; i < steps.size(); i++) {
            result = apply(steps.get(i), result, forward, message);
        }
        try {
            return Transformed.of(message, result, limits);
        } catch (RuntimeException unfit) { // Besides a refusal, a map or list of the plugin's may throw.
            throw new Untransformed(message, forward, "once transformed, " + unfit.getMessage(), false);
        }
    }

    /** Logs the first of a flood, and now and then another. */
    void report(Untransformed failure, String fate) {
        if (failures.allows()) {
            LOG.warn("A message to {} {}: {}{}", failure.message.address(), fate, failure.reason(), failures.skipped());
        }
    }

    private Message apply(Transform step, Message input, Forward forward, Message first) throws Untransformed {
        Transformer transformer = step.transformer();
        if (transformer == null) {
            throw new Untransformed(first, forward, "the transformer " + step.name() + " is not installed", true);
        }
        String cause;
        try {
            @Nullable Message result = transformer.transform(input);
            if (result != null) {
                return result;
            }
            cause = step.name() + " returned no message";
        } catch (UnfitMessageException unfit) {
            cause = step.name() + ": " + unfit.getMessage();
        } catch (Throwable fault) {
            // Its message is for the log alone, since even asking for that runs the plugin's code.
            cause = step.name() + " failed with " + fault.getClass().getName();
            logFault(step, fault);
        }
        throw new Untransformed(first, forward, cause, false);
    }

    private void logFault(Transform step, Throwable fault) {
        try {
            if (faults.allows()) {
                LOG.error("The transformer {} failed{}", step.name(), faults.skipped(), fault);
            }
        } catch (RuntimeException | LinkageError unprintable) {
            LOG.error("The transformer {} failed", step.name());
        }
    }

    private final class UnknownSender implements Clearance {
        @Override
        public void checkSend(Address address) {
            if (!address.isTemporary() && !unrestricted.getAsBoolean()) {
                throw new Refused(
                        Refusal.Reason.NOT_ALLOWED,
                        "the message names " + address + ", and its sender's rights are no longer known");
            }
        }

        @Override
        public void checkReplyTo(Address address) {
            checkSend(address);
        }
    }

    private final class LogLimit {
        private long nextAt;
        private long skipped;

        boolean allows() {
            long now = facilities.timers().now();
            if (now < nextAt) {
                skipped++;
                return false;
            }
            nextAt = now + LOG_INTERVAL_MILLIS;
            return true;
        }

        String skipped() {
            String words = skipped == 0 ? "" : " (and " + skipped + " more since the last such line)";
            skipped = 0;
            return words;
        }
    }
}
