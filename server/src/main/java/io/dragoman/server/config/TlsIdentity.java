package io.dragoman.server.config;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A certificate, its issuers and its key, known to belong together. It is no record, lest the key be printed. */
public final class TlsIdentity {
    private static final Logger LOG = LoggerFactory.getLogger(Configuration.class);

    /** The kinds of key that TLS clients widely accept, each with a signature that proves a pair. */
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    private final List<X509Certificate> chain;
    private final PrivateKey key;

    private TlsIdentity(List<X509Certificate> chain, PrivateKey key) {
        this.chain = chain;
        this.key = key;
    }

    /** Reads the files that a {@code tls} table names. */
    static TlsIdentity read(Table tls) {
        tls.allowOnly("certificate", "key");
        Value certificateSetting = tls.required("certificate");
        Value keySetting = tls.required("key");
        PemFile certificates = new PemFile(certificateSetting);
        List<X509Certificate> chain = readChain(certificates);
        X509Certificate own = chain.get(0);
        PemFile keys = new PemFile(keySetting);
        PrivateKey key = keyFor(own.getPublicKey(), keys);
        if (key == null) {
            throw keys.mistake("this is not the " + own.getPublicKey().getAlgorithm() + " key of "
                    + own.getSubjectX500Principal() + ", the first certificate in " + certificates.path());
        }
        Instant expiry = own.getNotAfter().toInstant();
        if (expiry.isBefore(Instant.now())) {
            LOG.warn("{}: it expired at {}, so clients will refuse it", certificateSetting.place(), expiry);
        }
        return new TlsIdentity(chain, key);
    }

    /** The broker's own certificate, and then each one's issuer. */
    public List<X509Certificate> chain() {
        return chain;
    }

    /** The key of the first certificate. */
    public PrivateKey key() {
        return key;
    }

    private static List<X509Certificate> readChain(PemFile file) {
        List<X509Certificate> chain = file.blocks("CERTIFICATE").stream()
                .map(block -> certificate(file, block))
                .distinct()
                .toList();
        for (int i = 1; i < chain.size(); i++) {
            X509Certificate issued = chain.get(i - 1);
            if (!issued.getIssuerX500Principal().equals(chain.get(i).getSubjectX500Principal())) {
                throw file.mistake(chain.get(i).getSubjectX500Principal() + " did not issue "
                        + issued.getSubjectX500Principal() + ", which it follows. "
                        + "Put the broker's own certificate first, and then each one's issuer.");
            }
        }
        String algorithm = chain.get(0).getPublicKey().getAlgorithm();
        if (!SIGNATURES.containsKey(algorithm)) {
            throw file.mistake("its key is of the kind " + algorithm + ". Use RSA or EC.");
        }
        return chain;
    }

    private static X509Certificate certificate(PemFile file, PemFile.Block block) {
        try {
            return (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(file.decode(block)));
        } catch (CertificateException damaged) {
            throw file.mistake("a certificate in it cannot be read: " + damaged.getMessage());
        }
    }

    /** The file's key, or null if it is not the counterpart of this one. */
    private static @Nullable PrivateKey keyFor(PublicKey certified, PemFile file) {
        PemFile.Block block = file.blocks("PRIVATE KEY").get(0);
        if (block.label().startsWith("ENCRYPTED") || block.content().contains("Proc-Type: 4,ENCRYPTED")) {
            throw file.mistake("the key has a passphrase. Write it without one: openssl pkey -in OLD -out NEW");
        }
        byte[] encoded = file.decode(block);
        byte[] pkcs8 = block.label().equals("PRIVATE KEY") ? encoded : Pkcs8.wrap(encoded, certified);
        try {
            String algorithm = certified.getAlgorithm();
            PrivateKey key = KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            Signature proof = Signature.getInstance(SIGNATURES.get(algorithm));
            proof.initSign(key);
            byte[] signed = proof.sign();
            proof.initVerify(certified);
            return proof.verify(signed) ? key : null;
        } catch (GeneralSecurityException ofAnotherKind) {
            return null;
        }
    }
}
