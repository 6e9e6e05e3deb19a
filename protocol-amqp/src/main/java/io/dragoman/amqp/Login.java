package io.dragoman.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.session.Refusal;
import java.util.HexFormat;
import java.util.List;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.security.SaslChallenge;
import org.apache.qpid.proton.amqp.security.SaslCode;
import org.apache.qpid.proton.amqp.security.SaslMechanisms;
import org.apache.qpid.proton.amqp.security.SaslOutcome;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.jspecify.annotations.Nullable;

/** A connection's protocol headers and SASL exchange. It moves the connection on, up to its open frame. */
final class Login {
    static final long AMQP_HEADER = 0x414D5150_00010000L;
    static final long SASL_HEADER = 0x414D5150_03010000L;

    private static final String PLAIN = "PLAIN";
    private static final String ANONYMOUS = "ANONYMOUS";
    private static final String EXTERNAL = "EXTERNAL";

    private final AmqpConnection connection;
    private final Connection host;
    private final FrameWriter frames;
    private boolean challenged;

    Login(AmqpConnection connection) {
        this.connection = connection;
        this.host = connection.host();
        this.frames = connection.frames();
    }

    void onFirstHeader(long header) {
        if (header == SASL_HEADER) {
            SaslMechanisms offer = new SaslMechanisms();
            offer.setSaslServerMechanisms(
                    mechanisms().stream().map(Symbol::valueOf).toArray(Symbol[]::new));
            frames.protocolHeader(SASL_HEADER);
            frames.sasl(offer);
            connection.enter(Phase.SASL);
        } else if (header == AMQP_HEADER) {
            connection.enter(Phase.WAITING);
            host.negotiation().login(null, null, this::answerWithoutSasl);
        } else {
            boolean wantsNoLayer = (header & 0xFF00_0000L) == 0;
            refuseHeader(header, wantsNoLayer ? AMQP_HEADER : SASL_HEADER);
        }
    }

    void onSecondHeader(long header) {
        if (header == AMQP_HEADER) {
            frames.protocolHeader(AMQP_HEADER);
            connection.enter(Phase.OPENING);
        } else {
            refuseHeader(header, AMQP_HEADER);
        }
    }

    void onSaslFrame(byte[] body) {
        ValueReader frame = new ValueReader(body, 0, EncodingCheck.firstValue(body));
        if (frame.descriptor() != (challenged ? Descriptor.SASL_RESPONSE : Descriptor.SASL_INIT)) {
            throw Fault.illegalState("expected " + (challenged ? "sasl-response" : "sasl-init"));
        }
        ValueReader fields = frame.list();
        String mechanism = challenged ? PLAIN : fields.text();
        Bytes response = fields.binary();
        if (ANONYMOUS.equals(mechanism)
                || (EXTERNAL.equals(mechanism) && host.negotiation().hasCertificate())) {
            check(null, null);
        } else if (!PLAIN.equals(mechanism)) {
            throw new Fault(AmqpError.NOT_IMPLEMENTED, "the SASL mechanism " + mechanism + " is not offered");
        } else if (response.length() == 0 && !challenged) {
            challenged = true;
            SaslChallenge challenge = new SaslChallenge();
            challenge.setChallenge(new Binary(new byte[0]));
            frames.sasl(challenge);
        } else {
            checkPlain(response);
        }
    }

    void writeOutcome(SaslCode code) {
        SaslOutcome outcome = new SaslOutcome();
        outcome.setCode(code);
        frames.sasl(outcome);
    }

    private List<String> mechanisms() {
        if (host.negotiation().hasCertificate()) {
            return List.of(EXTERNAL, PLAIN, ANONYMOUS);
        }
        return host.negotiation().admitsAnonymous() ? List.of(PLAIN, ANONYMOUS) : List.of(PLAIN);
    }

    /** The response is whom to act for, the user and the password, with a zero byte between each. */
    private void checkPlain(Bytes response) {
        String octets = new String(response.array(), response.offset(), response.length(), ISO_8859_1);
        int first = octets.indexOf(0);
        int second = octets.indexOf(0, first + 1);
        if (second < 0) {
            throw Fault.decoding("a SASL PLAIN response needs a user and a password");
        }
        Bytes user = response.slice(first + 1, second - first - 1);
        if (first > 0 && !response.slice(0, first).equals(user)) {
            throw new Fault(AmqpError.UNAUTHORIZED_ACCESS, "one user cannot act for another");
        }
        check(user.text(), response.slice(second + 1, response.length() - second - 1));
    }

    private void check(@Nullable String user, @Nullable Bytes password) {
        connection.enter(Phase.WAITING);
        host.negotiation().login(user, password, refusal -> {
            if (refusal == null) {
                writeOutcome(SaslCode.OK);
                connection.enter(Phase.SECOND_HEADER);
            } else {
                boolean wrong = refusal.reason() == Refusal.Reason.NOT_AUTHENTICATED
                        || refusal.reason() == Refusal.Reason.NOT_ALLOWED;
                writeOutcome(wrong ? SaslCode.AUTH : SaslCode.SYS_TEMP);
                connection.abort(Fault.of(refusal));
            }
        });
    }

    /** A server that insists on SASL says so by answering with that layer's header. */
    private void answerWithoutSasl(@Nullable Refusal refusal) {
        if (refusal == null) {
            onSecondHeader(AMQP_HEADER);
        } else {
            frames.protocolHeader(SASL_HEADER);
            connection.abort(Fault.of(refusal));
        }
    }

    private void refuseHeader(long header, long supported) {
        frames.protocolHeader(supported);
        String sent = HexFormat.of().toHexDigits(header);
        throw new Fault(AmqpError.NOT_IMPLEMENTED, "the protocol header " + sent + " is not that of AMQP 1.0");
    }
}
