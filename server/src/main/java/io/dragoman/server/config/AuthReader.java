package io.dragoman.server.config;

import io.dragoman.api.access.Authenticator;
import io.dragoman.api.access.Authorizer;
import io.dragoman.api.access.Identity;
import io.dragoman.api.access.Right;
import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.access.AccessPolicy;
import io.dragoman.kernel.access.Rule;
import io.dragoman.server.access.Accounts;
import io.dragoman.server.access.PasswordHash;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads {@code [auth]}, with its users and rules. */
final class AuthReader {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);
    private static final List<String> RIGHTS = List.of("send", "receive", "manage");

    private final Map<String, Set<String>> rolesByUser = new HashMap<>();
    private final Map<String, PasswordHash> passwords = new HashMap<>();
    private final Map<String, List<Authenticator>> authenticators;
    private final List<Authorizer> authorizers;

    /** Takes what the plugins supply, as {@link Accounts} has it. */
    AuthReader(Map<String, List<Authenticator>> authenticators, List<Authorizer> authorizers) {
        this.authenticators = Collections.unmodifiableMap(authenticators);
        this.authorizers = authorizers;
    }

    /** Whether a port may be bound beyond loopback: anyone is let in only if that is written out. */
    static boolean allowsOtherMachines(Table auth, Accounts accounts) {
        return !accounts.policy().allowAnonymous()
                || auth.optional("allow_anonymous").isPresent();
    }

    Accounts read(Table auth, List<Table> listeners) {
        auth.allowOnly("allow_anonymous", "certificate_roles", "user", "rule");
        boolean takesCertificates = listeners.stream()
                .anyMatch(
                        listener -> listener.table("tls").optional("client_ca").isPresent());
        auth.tables("user").forEach(user -> readUser(user, takesCertificates));
        boolean hasUsers = !rolesByUser.isEmpty() || !authenticators.isEmpty();
        boolean allowAnonymous =
                auth.optional("allow_anonymous").map(Value::flag).orElse(!hasUsers);
        if (!allowAnonymous && !hasUsers && !takesCertificates) {
            throw auth.mistake(
                    "allow_anonymous",
                    "false would let nobody in, as there are no users. Add an [[auth.user]], or remove it.");
        }
        Set<String> certificateRoles = roles(auth, "certificate_roles");
        Set<String> held = new HashSet<>(certificateRoles);
        held.addAll(Identity.ANONYMOUS.roles());
        rolesByUser.values().forEach(held::addAll);
        List<Rule> rules = new ArrayList<>();
        auth.tables("rule").forEach(rule -> readRule(rule, held, rules));
        return new Accounts(
                new AccessPolicy(
                        allowAnonymous,
                        Map.copyOf(rolesByUser),
                        certificateRoles,
                        List.copyOf(rules),
                        List.copyOf(authorizers)),
                Map.copyOf(passwords),
                authenticators);
    }

    private void readUser(Table user, boolean takesCertificates) {
        user.allowOnly("name", "password_hash", "roles");
        String name = user.required("name").as(text -> new Identity(text, Set.of(), Identity.Proof.PASSWORD, 0).user());
        if (rolesByUser.put(name, roles(user, "roles")) != null) {
            throw user.mistake("name", "there is a user \"" + name + "\" already");
        }
        if (!takesCertificates || user.optional("password_hash").isPresent()) {
            passwords.put(name, user.required("password_hash").secretAs(PasswordHash::parse));
        }
    }

    private void readRule(Table rule, Set<String> heldRoles, List<Rule> rules) {
        rule.allowOnly("role", "allow", "match");
        Value role = rule.required("role");
        if (authenticators.isEmpty() && !heldRoles.contains(role.text())) {
            LOG.warn("{}: nobody has the role \"{}\"", role.place(), role.text());
        }
        Set<Right> rights = rule.required("allow").oneOrMore().stream()
                .map(right -> Right.valueOf(right.choice(RIGHTS).toUpperCase(Locale.ROOT)))
                .collect(Collectors.toSet());
        for (Value match : rule.required("match").oneOrMore()) {
            rules.add(match.as(pattern -> new Rule(role.text(), rights, AddressPattern.parse(pattern))));
        }
    }

    private static Set<String> roles(Table table, String key) {
        return table.optional(key).map(Value::anyNumber).orElse(List.of()).stream()
                .map(Value::text)
                .collect(Collectors.toUnmodifiableSet());
    }
}
