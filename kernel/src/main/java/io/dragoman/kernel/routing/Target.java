package io.dragoman.kernel.routing;

import static java.util.stream.Collectors.joining;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.AddressPattern;
import java.util.List;

/** An address that a route leads to, once the captured segments are filled in. */
public record Target(Address.Kind kind, List<Template> segments) {
    Address fill(List<String> sourceSegments) {
        return new Address(
                kind,
                segments.stream().map(segment -> segment.fill(sourceSegments)).collect(joining(".")));
    }

    /** Whether some filling could match the pattern; when in doubt, yes. */
    boolean mayMatch(AddressPattern pattern) {
        List<String> wanted = pattern.segments();
        boolean lengthFits = pattern.openEnded() ? segments.size() >= wanted.size() : segments.size() == wanted.size();
        boolean leadingWildcard = wanted.isEmpty() || wanted.get(0).equals(AddressPattern.ANY);
        if (kind != pattern.kind()
                || !lengthFits
                || (leadingWildcard && segments.get(0).toString().startsWith("$"))) {
            return false;
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (!wanted.get(i).equals(AddressPattern.ANY) && !segments.get(i).mayGive(wanted.get(i))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return segments.stream().map(Template::toString).collect(joining(".", kind.scheme(), ""));
    }
}
