package io.dragoman.server.activemq;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.server.access.PasswordHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns simple users and authorization entries into {@code [auth]}. What it cannot carry must not open the broker. */
final class Security {
    private static final String ANONYMOUS = "anonymous";
    private static final List<Map.Entry<String, String>> RIGHTS =
            List.of(Map.entry("write", "send"), Map.entry("read", "receive"), Map.entry("admin", "manage"));

    /** A plugin that is a bean of the user's own could be anything. */
    private static final Pattern MAY_GUARD = Pattern.compile("(?i).*(auth|jaas|shiro|security|login).*|bean|ref");

    private final Element broker;
    private final Draft draft;
    private final Set<String> heldRoles = new LinkedHashSet<>();
    private String anonymousGroup = ANONYMOUS;
    private boolean allowsAnonymous = true;
    private int users;
    private int rules;

    Security(Element broker, Draft draft) {
        this.broker = broker;
        this.draft = draft;
    }

    /** Returns false if something that kept clients out has no counterpart in the draft. */
    boolean convert() {
        Optional<Element> authentication = broker.one("plugins", "simpleAuthenticationPlugin");
        authentication.ifPresent(this::authentication);
        Optional<Element> authorization = broker.one("plugins", "authorizationPlugin");
        authorization.ifPresent(plugin -> plugin.all("map", "authorizationMap").forEach(this::authorization));

        boolean complete =
                !hasOtherGuards() && (allowsAnonymous || users > 0) && (authorization.isEmpty() || rules > 0);
        Element origin = authentication.orElse(broker);
        if (!complete) {
            origin.remark(
                    "its logins or rules could not all be carried over. Complete [auth] before you serve clients");
        }
        if (allowsAnonymous && (complete || users > 0)) {
            draft.section("[auth]", origin).set("allow_anonymous", true, origin);
            origin.remark("as before, anyone who reaches a listener is let in without a login");
        }
        return complete;
    }

    private boolean hasOtherGuards() {
        return !broker.peek("plugins").isEmpty()
                || broker.all("plugins").stream()
                        .flatMap(plugins -> plugins.peek().stream())
                        .map(Element::name)
                        .filter(name ->
                                !name.equals("simpleAuthenticationPlugin") && !name.equals("authorizationPlugin"))
                        .anyMatch(MAY_GUARD.asMatchPredicate());
    }

    private void authentication(Element plugin) {
        allowsAnonymous = plugin.flag("anonymousAccessAllowed", false);
        anonymousGroup = plugin.text("anonymousGroup").orElse(ANONYMOUS);
        plugin.all("users", "authenticationUser").forEach(this::user);
        if (users > 0) {
            plugin.remark(
                    heldRoles.contains("admin")
                            ? "the role \"admin\" may also use the admin port"
                            : "nobody may use the admin port until a user has the role \"admin\"");
        }
    }

    private void user(Element user) {
        Optional<String> name = user.text("username");
        Optional<String> password = user.text("password");
        if (name.isEmpty() || name.get().isEmpty() || password.isEmpty()) {
            user.leaveOut("a user needs a name and a password");
        } else if (password.get().startsWith("ENC(")) {
            user.leaveOut("its password is encrypted. Add the user with a hash from dragoman passwd");
        } else {
            List<String> roles = groups(user, "groups").stream().map(this::role).toList();
            draft.section("[[auth.user]]", user)
                    .require("name", name.get())
                    .require("password_hash", PasswordHash.of(password.get()))
                    .require("roles", roles);
            heldRoles.addAll(roles);
            users++;
        }
    }

    private void authorization(Element map) {
        for (Element entry : map.all("authorizationEntries", "authorizationEntry")) {
            List<AddressPattern> patterns = Destinations.of(entry);
            if (patterns.isEmpty()) {
                entry.leaveOut("it names no destination");
                continue;
            }
            Map<String, Set<String>> rightsByRole = new LinkedHashMap<>();
            for (Map.Entry<String, String> right : RIGHTS) {
                for (String role : roles(groups(entry, right.getKey()))) {
                    rightsByRole
                            .computeIfAbsent(role, unused -> new LinkedHashSet<>())
                            .add(right.getValue());
                }
            }
            rightsByRole.forEach((role, rights) -> draft.section("[[auth.rule]]", entry)
                    .require("role", role)
                    .require("allow", rights)
                    .require("match", patterns.size() == 1 ? patterns.get(0) : patterns));
            rules += rightsByRole.size();
        }
    }

    /** The group {@code *} is everybody. */
    private List<String> roles(List<String> groups) {
        List<String> roles = new ArrayList<>();
        for (String group : groups) {
            roles.addAll(group.equals("*") ? heldRoles : List.of(role(group)));
            if (group.equals(anonymousGroup) || group.equals("*")) {
                roles.add(ANONYMOUS);
            }
        }
        return roles;
    }

    /** A group that merely has the name must not give its rights to clients without a login. */
    private String role(String group) {
        return group.equals(ANONYMOUS) && !anonymousGroup.equals(ANONYMOUS) ? "group-anonymous" : group;
    }

    private static List<String> groups(Element element, String attribute) {
        return Arrays.stream(element.text(attribute).orElse("").split(",", -1))
                .map(String::strip)
                .filter(group -> !group.isEmpty())
                .toList();
    }
}
