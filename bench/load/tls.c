/* TLS on a connected socket, with OpenSSL. The broker's certificate is checked against the one that --tls names. */
#include "load.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#define RECORD_BYTES 16384

void tls_open(conn *c) {
    static SSL_CTX *context;
    if (!context) {
        context = SSL_CTX_new(TLS_client_method());
        if (!SSL_CTX_load_verify_locations(context, opt.tls_certificate, NULL)) fail("cannot read %s", opt.tls_certificate);
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
        SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    }
    c->tls = SSL_new(context);
    SSL_set_fd(c->tls, c->fd);
    if (SSL_connect(c->tls) != 1) fail("tls: %s", ERR_error_string(ERR_get_error(), NULL));
}

/* What send or recv would have answered. */
static ssize_t outcome(conn *c, int result, size_t done) {
    if (done) return done;
    int error = SSL_get_error(c->tls, result);
    if (error == SSL_ERROR_ZERO_RETURN) return 0;
    errno = error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE ? EAGAIN : EPROTO;
    return -1;
}

ssize_t tls_send(conn *c, const uint8_t *data, size_t size) {
    size_t done = 0;
    int result = 0;
    while (done < size && (result = SSL_write(c->tls, data + done, size - done)) > 0) done += result;
    return size ? outcome(c, result, done) : 0;
}

/* Takes only whole records, since epoll knows nothing of what OpenSSL has kept back. */
ssize_t tls_receive(conn *c, uint8_t *data, size_t room) {
    size_t done = 0;
    int result = 0;
    while (room - done >= RECORD_BYTES && (result = SSL_read(c->tls, data + done, RECORD_BYTES)) > 0) {
        done += result;
        if (result < RECORD_BYTES) break; /* most likely the last, which spares a system call */
    }
    return outcome(c, result, done);
}
