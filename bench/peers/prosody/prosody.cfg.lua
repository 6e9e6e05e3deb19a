-- Loopback, plain text and no rate limit. Items are kept in memory, which is Prosody's fastest storage.
run_as_root = true
data_path = "@RUN@/data"
certificates = "@RUN@"
log = { warn = "*console" }

interfaces = { "127.0.0.1" }
c2s_ports = { @XMPP@ }
modules_enabled = { "saslauth", "roster", "disco", "ping" }
modules_disabled = { "s2s", "offline" }
c2s_require_encryption = false
allow_unencrypted_plain_auth = true
authentication = "internal_plain"
admins = { "bench@localhost" }

default_storage = "memory"
storage = { accounts = "internal" }

VirtualHost "localhost"

Component "pubsub.localhost" "pubsub"
autocreate_on_subscribe = true
autocreate_on_publish = true
