package io.dragoman.xmpp;

import static io.dragoman.xmpp.StreamError.Condition.POLICY_VIOLATION;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Refusal;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** SASL, with the mechanisms PLAIN, ANONYMOUS and EXTERNAL. Confined to the connection's thread. */
final class Login {
    private static final String PLAIN = "PLAIN";
    private static final String ANONYMOUS = "ANONYMOUS";
    private static final String EXTERNAL = "EXTERNAL";

    private final Connection connection;
    private final XmlStream stream;
    private final Jid domain;
    private final Runnable onSuccess;

    private @Nullable Jid account;
    private boolean anonymous;
    private boolean challenged;
    private int failures;

    Login(Connection connection, XmlStream stream, Jid domain, Runnable onSuccess) {
        this.connection = connection;
        this.stream = stream;
        this.domain = domain;
        this.onSuccess = onSuccess;
    }

    Element mechanisms() {
        Element mechanisms = new Element("mechanisms", Namespaces.SASL);
        if (connection.negotiation().hasCertificate()) {
            mechanisms.addChild("mechanism").addText(EXTERNAL);
        }
        mechanisms.addChild("mechanism").addText(PLAIN);
        if (connection.negotiation().admitsAnonymous()) {
            mechanisms.addChild("mechanism").addText(ANONYMOUS);
        }
        return mechanisms;
    }

    /** Null until a login has succeeded. */
    @Nullable
    Jid account() {
        return account;
    }

    /** Whether the account was made up for this connection. */
    boolean isAnonymous() {
        return anonymous;
    }

    void handle(Element element) {
        boolean responseDue = challenged;
        challenged = false;
        if (element.name().equals("auth")) {
            start(element.get("mechanism", ""), element.text().strip());
        } else if (element.name().equals("response") && responseDue) {
            plain(element.text().strip());
        } else if (element.name().equals("abort")) {
            fail("aborted", "the client gave up");
        } else {
            fail("malformed-request", "<" + element.name() + "> was not expected");
        }
    }

    private void start(String mechanism, String response) {
        if (connection.negotiation().needsTls()) {
            fail("encryption-required", "STARTTLS must come first");
        } else if (mechanism.equals(ANONYMOUS)
                || (mechanism.equals(EXTERNAL) && connection.negotiation().hasCertificate())) {
            check(new Jid(UUID.randomUUID().toString(), domain.domain(), ""), null);
        } else if (!mechanism.equals(PLAIN)) {
            fail("invalid-mechanism", "that mechanism was not offered");
        } else if (response.isEmpty()) {
            challenged = true;
            stream.write(new Element("challenge", Namespaces.SASL));
        } else {
            plain(response);
        }
    }

    private void plain(String response) {
        Bytes decoded;
        try {
            decoded = Bytes.wrap(Base64.getDecoder().decode(response.equals("=") ? "" : response));
        } catch (IllegalArgumentException notBase64) {
            fail("incorrect-encoding", "the response is not Base64");
            return;
        }
        String[] fields = decoded.text().split("\0", -1);
        if (fields.length != 3 || !decoded.isUtf8()) {
            fail("malformed-request", "PLAIN takes an identity, a user and a password in UTF-8, with NUL between");
            return;
        }
        Jid user = domain.withLocal(fields[1]);
        if (user == null) {
            // The last failure is logged, and the name may be a misplaced password.
            fail("not-authorized", "that name cannot be the local part of an address");
        } else if (!fields[0].isEmpty() && !user.equals(Jid.parse(fields[0]))) {
            fail("invalid-authzid", "a user can only act as " + user);
        } else {
            check(user, Bytes.utf8(fields[2]));
        }
    }

    // The name is checked as normalised: otherwise two users whose names differ in case would share one address.
    private void check(Jid claimed, @Nullable Bytes password) {
        connection.negotiation().login(password == null ? null : claimed.local(), password, refusal -> {
            if (refusal != null) {
                boolean wrong = refusal.reason() == Refusal.Reason.NOT_AUTHENTICATED
                        || refusal.reason() == Refusal.Reason.NOT_ALLOWED;
                fail(wrong ? "not-authorized" : "temporary-auth-failure", refusal.description());
                return;
            }
            // A certificate or a token may name someone other than the client did.
            String user = connection.negotiation().user();
            Jid proven = user == null ? claimed : domain.withLocal(user);
            if (proven == null || (user != null && !proven.local().equals(user))) {
                fail("not-authorized", "\"" + user + "\" cannot be the local part of an address as it is written");
                return;
            }
            account = proven;
            anonymous = user == null && password == null;
            stream.write(new Element("success", Namespaces.SASL));
            onSuccess.run();
        });
    }

    private void fail(String condition, String cause) {
        Element failure = new Element("failure", Namespaces.SASL);
        failure.addChild(condition);
        failure.addChild("text").addText(XmlText.excerpt(cause));
        stream.write(failure);
        if (++failures == Limits.LOGIN_ATTEMPTS) {
            stream.fail(POLICY_VIOLATION.because(failures + " logins failed, the last because " + cause));
        }
    }
}
