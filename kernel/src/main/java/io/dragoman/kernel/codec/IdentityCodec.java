package io.dragoman.kernel.codec;

import io.dragoman.api.access.Identity;
import java.util.HashSet;
import java.util.Set;

/** The owner of something stored, as bytes. When its login expires is left out: that ends only connections. */
public final class IdentityCodec {
    private IdentityCodec() {}

    public static ByteWriter write(ByteWriter out, Identity identity) {
        out.putText(identity.user())
                .putText(identity.proof().name())
                .putNumber(identity.roles().size());
        identity.roles().stream().sorted().forEach(out::putText);
        return out;
    }

    public static Identity read(ByteReader in) {
        String user = in.getText();
        Identity.Proof proof = Identity.Proof.valueOf(in.getText());
        Set<String> roles = new HashSet<>();
        for (int remaining = in.getInt(); remaining > 0; remaining--) {
            roles.add(in.getText());
        }
        return proof == Identity.Proof.NONE ? Identity.ANONYMOUS : new Identity(user, roles, proof, 0);
    }
}
