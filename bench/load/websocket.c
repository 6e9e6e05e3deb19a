/* The client's side of WebSocket, beneath any protocol. Like a browser, it masks each packet with a fresh key. */
#include "load.h"

#include <stdio.h>
#include <string.h>

enum { CONTINUATION, TEXT, BINARY, FINAL = 0x80, MASKED = 0x80, TWO_BYTE_LENGTH = 126, EIGHT_BYTE_LENGTH };

#define END_OF_HEADERS 0x0D0A0D0A

void websocket_open(conn *c, int port) {
    char request[256];
    const char *subprotocol = c->protocol == &stomp_protocol ? "v12.stomp" : c->protocol->name;
    net_write(c, request, snprintf(request, sizeof request,
        "GET /mqtt HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: %s\r\n\r\n",
        port, subprotocol));
}

static uint32_t fresh_key(void) {
    static uint32_t state = 1;
    return state = state * 1664525 + 1013904223;
}

size_t websocket_wrap(uint8_t *packet, size_t size) {
    size_t length_bytes = size < TWO_BYTE_LENGTH ? 0 : size <= UINT16_MAX ? 2 : 8, header = 6 + length_bytes;
    uint8_t *payload = memmove(packet + header, packet, size), *key = payload - 4;
    packet[0] = FINAL | BINARY;
    packet[1] = MASKED | (length_bytes == 0 ? size : length_bytes == 2 ? TWO_BYTE_LENGTH : EIGHT_BYTE_LENGTH);
    for (size_t i = 0; i < length_bytes; i++) packet[1 + length_bytes - i] = size >> 8 * i;
    uint64_t wide = fresh_key() * 0x100000001ULL, word;
    memcpy(key, &wide, 4);
    size_t i = 0;
    for (; i + 8 <= size; i += 8) {
        memcpy(&word, payload + i, 8);
        word ^= wide;
        memcpy(payload + i, &word, 8);
    }
    for (; i < size; i++) payload[i] ^= key[i % 4];
    return header + size;
}

static void on_response_byte(conn *c, uint8_t byte) {
    static const char accepted[] = "HTTP/1.1 101";
    size_t at = c->websocket.header_size++;
    if (at < strlen(accepted) && byte != accepted[at]) fail("websocket: the upgrade was refused");
    c->websocket.last_four = c->websocket.last_four << 8 | byte;
    if (c->websocket.last_four != END_OF_HEADERS) return;
    c->websocket.header_size = 0;
    c->websocket.open = true;
    c->websocket.packet_start = c->out_size;
    c->protocol->open(c);
}

static void on_header_byte(conn *c, uint8_t byte) {
    uint8_t *header = c->websocket.header;
    header[c->websocket.header_size++] = byte;
    if (c->websocket.header_size < 2) return;
    if ((header[0] & ~FINAL) > BINARY || header[1] & MASKED) fail("websocket: unexpected frame 0x%02x", header[0]);
    size_t length_bytes = header[1] < TWO_BYTE_LENGTH ? 0 : header[1] == TWO_BYTE_LENGTH ? 2 : 8;
    if (c->websocket.header_size < 2 + length_bytes) return;
    c->websocket.missing = length_bytes ? 0 : header[1];
    for (size_t i = 0; i < length_bytes; i++) c->websocket.missing = c->websocket.missing << 8 | header[2 + i];
    c->websocket.header_size = 0;
}

size_t websocket_unwrap(conn *c, uint8_t *data, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        if (!c->websocket.open) on_response_byte(c, data[at++]);
        else if (!c->websocket.missing) on_header_byte(c, data[at++]);
        else {
            size_t part = c->websocket.missing < size - at ? c->websocket.missing : size - at;
            memmove(data + kept, data + at, part);
            kept += part;
            at += part;
            c->websocket.missing -= part;
        }
    }
    return kept;
}
