"""What a scenario with TLS, logins and rules adds to Dragoman's settings."""

import subprocess
from pathlib import Path

PASSWORD = "bench"
RULES = 100


def tls_setting(certificate: Path, key: Path) -> str:
    """Makes a certificate, and returns the line for a listener."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost".split()
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return f'tls = {{ certificate = "{certificate}", key = "{key}" }}\n'


def auth_settings(project: Path, devices: int, applications: int) -> str:
    """A user for each client, named as the load generator does. The rules that the load needs come last."""
    hashed = subprocess.check_output([project / "bin/dragoman", "passwd"], input=PASSWORD, text=True)
    users = [(str(index), "devices") for index in range(devices)]
    users += [(f"consumer{index}", "applications") for index in range(applications)]
    rules = [("devices", "send", f"topic://site{index}.{{user}}.>") for index in range(RULES - 2)]
    rules += [("devices", "send", "topic://sensors.{user}.>"), ("applications", "receive", "queue://telemetry")]
    text = ""
    for name, role in users:
        text += f'[[auth.user]]\nname = "{name}"\npassword_hash = "{hashed.strip()}"\nroles = ["{role}"]\n'
    for role, right, match in rules:
        text += f'[[auth.rule]]\nrole = "{role}"\nallow = ["{right}"]\nmatch = "{match}"\n'
    return text
